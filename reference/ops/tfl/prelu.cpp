#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::prelu {
using namespace frame;
namespace {

constexpr Input a{0, "a"};
constexpr Input b{1, "b"};  // the slopes below 0
constexpr Output y{0, "y"};

Word quantized(Lane& l) {
  const Word oa = l.offset("input1_offset", a);
  const Word ob = l.offset("input2_offset", b);
  const Rescaler as_it_is = l.multiplier({"output_multiplier", "output_shift", "kept", "identity"},
                                         l.scale(a) / l.scale(y), RatioRule::f64);
  const Rescaler by_the_slope = l.multiplier({"slope_multiplier", "slope_shift", "sloped", "slope"},
                                             l.scale(a) * l.scale(b) / l.scale(y), RatioRule::f64);
  const Word centred = step("A", l[a] + oa);
  const Word kept = rescale(max(centred, 0), as_it_is);
  const Word sloped = rescale(step("B", min(centred, 0) * (l[b] + ob)), by_the_slope);
  const Word steps = select(centred < 0, sloped, kept);
  return saturated_level(l, steps);
}

Word real(Lane& l) {
  const Word is_negative = step("negative", ordinal(l[a]) < 0, "whether a < 0");
  return select(is_negative, step("product", fmul(l[a], l[b])), l[a]);
}

bool stretches_a(const Case& c) { return result_shape(c) != c[a].shape(); }

}  // namespace

Op declare() {
  return {
      .name = "tfl.prelu",
      .summary = "a where it is not negative, and else a * b, with broadcasting: i8, ui8, i16, f32",
      .inputs = {a, b},
      .outputs = {y},
      .builtin = {{.name = "PRELU", .code = 54}},
      .rules = {{"C1", kOperands}, {"U1", kTypes}, {"U2", kScales}, {"C2", kShapesBroadcast}},
      .pattern = elementwise(),
      .forms = {{{q8, q8, q8}, quantized},
                {{qu8, qu8, qu8}, quantized},
                {{q16, q8, q16}, quantized},
                {{f32, f32, f32}, real}},
      .caveats = {kOverflows,
                  {Level::extended, "the result does not have the shape of a", stretches_a}},
      .features = concatenate(broadcast_features(), {kLeastRatio<>, kGreatestRatio<>, kOverflow}),
      .parameters = {kInput1Offset,
                     kInput2Offset,
                     kOutputOffset,
                     {"output_multiplier", "The multiplier of sa / so"},
                     {"output_shift", kShiftMeaning},
                     {"slope_multiplier", "The multiplier of sa sb / so"},
                     {"slope_shift", kShiftMeaning}},
      .harmless = {{"kept-ties-up", "what it rounds is never negative"}}};
}

}  // namespace assay::tfl::prelu
