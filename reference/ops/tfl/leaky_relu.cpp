#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::leaky_relu {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y"};

float alpha(const Case& c) { return c.attributes.get<float>("alpha"); }

// A negative slope is rounded as its size is.
Word quantized(Lane& l) {
  const Word a = step("A", l[x] + l.offset("input_offset", x));
  const Rescaler as_it_is = l.multiplier({"output_multiplier", "output_shift", "kept", "identity"},
                                         l.scale(x) / l.scale(y), RatioRule::f64);
  const Rescaler by_the_slope =
      l.multiplier({"slope_multiplier", "slope_shift", "sloped", "slope"},
                   l.scale(x) * Scale{{std::abs(alpha(l.test))}} / l.scale(y), RatioRule::f64);
  const Word sign = l.parameter("slope_sign", alpha(l.test) < 0 ? -1 : 1, {-1, 1});
  const Word kept = rescale(max(a, 0), as_it_is);
  const Word sloped = rescale(min(a, 0), by_the_slope);
  return saturated_level(l, select(a < 0, sign * sloped, kept));
}

Word real(Lane& l) {
  const Word product = step("product", fmul(l[x], l.real_parameter("alpha", alpha(l.test))));
  return select(step("positive", 0 < ordinal(l[x]), "whether x > 0"), l[x], product);
}

constexpr Condition kFiniteSlope{
    .statement = "`alpha` is finite",
    .check =
        [](const Case& c) {
          return unless(std::abs(alpha(c)) <= std::numeric_limits<float>::max(), "it is ",
                        alpha(c));
        },
    .spoil = [](Case& c) { c.attributes.set("alpha", std::numeric_limits<float>::infinity()); }};

int version(const Case& c) { return c[x].type() == kI16 ? 2 : 1; }

}  // namespace

Op declare() {
  return {.name = "tfl.leaky_relu",
          .summary = "x where it is positive, and else alpha * x: i8, ui8, i16, f32",
          .inputs = {x},
          .outputs = {y},
          .attributes = {{"alpha", AttributeKind::real, 0.25F}},
          .builtin = {{"LEAKY_RELU", 98, "LeakyReluOptions", 75, {{"alpha"}}, version}},
          .rules = {{"C1", kOperands}, {"U1", kTypes}, {"U2", kScales}, {"U3", kFiniteSlope}},
          .pattern = elementwise({"alpha"}),
          .forms = {{{q8, q8}, quantized},
                    {{qu8, qu8}, quantized},
                    {{q16, q16}, quantized},
                    {{f32, f32}, real}},
          .caveats = {kOverflows,
                      {Level::extended, "`alpha` is negative",
                       [](const Case& c) { return alpha(c) < 0; }}},
          .features = {kRank,
                       kElements,
                       kLeastRatio<>,
                       kGreatestRatio<>,
                       kOverflow,
                       {"negative_slope", "1 if `alpha` is negative",
                        [](const Case& c) { return one_if(alpha(c) < 0); }}},
          .parameters = {kInputOffset,
                         kOutputOffset,
                         {"output_multiplier", "The multiplier of sx / so"},
                         {"output_shift", kShiftMeaning},
                         {"slope_multiplier", "The multiplier of sx |alpha| / so"},
                         {"slope_shift", kShiftMeaning},
                         {"slope_sign", "-1 if alpha is negative, and else 1"},
                         {"alpha", "For f32: the attribute"}},
          .harmless = {{"kept-ties-up", "what it rounds is never negative"},
                       {"sloped-ties-down", "what it rounds is never positive"}}};
}

}  // namespace assay::tfl::leaky_relu
