// ABS and NEG change the sign of a real value.
#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::signs {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y"};

Word negated(Word one) { return -one; }

template <Word (*change)(Word)>
Word quantized(Lane& l) {
  const Word a = step("A", change(l[x] + l.offset("input_offset", x)));
  const Rescaler r = l.multiplier({"multiplier", "shift"}, l.scale(x) / l.scale(y), RatioRule::f64);
  return saturated_level(l, rescale(a, r));
}

template <Word (*change)(Word)>
Word integer(Lane& l) {
  return wrap(change(l[x]), l.output_type());
}

Word minus(Lane& l) { return fmul(l[x], l.real_constant(-1)); }

Word size(Lane& l) {
  return select(step("sign bit", l[x] >> 31, "the sign bit of x"), minus(l), l[x]);
}

Op either(std::string_view name, std::string_view summary, Builtin builtin,
          std::vector<Form> forms) {
  return {.name = name,
          .summary = summary,
          .inputs = {x},
          .outputs = {y},
          .builtin = std::move(builtin),
          .rules = {{"C1", kOperands}, {"U1", kTypes}, {"U2", kScalesOfLaterForms}},
          .pattern = elementwise(),
          .forms = std::move(forms),
          .caveats = {kOverflows},
          .features = {kRank, kElements, kLeastRatio<>, kOverflow},
          .parameters = {kInputOffset,
                         kOutputOffset,
                         {"multiplier", "The multiplier of sx / so"},
                         {"shift", kShiftMeaning}}};
}

int abs_version(const Case& c) { return c[x].type() == kI32 ? 5 : version_by_type(c); }

}  // namespace

Op absolute() {
  Op own = either("tfl.abs", "the size of x: i8, i16, i32, f32",
                  {"ABS", 101, "AbsOptions", 78, {}, abs_version},
                  {{{q8, q8}, quantized<magnitude>},
                   {{q16, q16}, quantized<magnitude>},
                   {{i32, i32}, integer<magnitude>},
                   {{f32, f32}, size}});
  own.harmless = {{"rescaled-ties-up", "a size is never negative"},
                  {"y-no-floor", "a size is never negative"}};
  return own;
}

Op negative() {
  return either("tfl.neg", "-x: f32, i8, i16, i32, i64", {"NEG", 59, "NegOptions", 42},
                {{{f32, f32}, minus},
                 {{q8, q8}, quantized<negated>},
                 {{q16, q16}, quantized<negated>},
                 {{i32, i32}, integer<negated>},
                 {{i64, i64}, integer<negated>}});
}

}  // namespace assay::tfl::signs

namespace assay::tfl::abs {
frame::Op declare() { return signs::absolute(); }
}  // namespace assay::tfl::abs

namespace assay::tfl::neg {
frame::Op declare() { return signs::negative(); }
}  // namespace assay::tfl::neg
