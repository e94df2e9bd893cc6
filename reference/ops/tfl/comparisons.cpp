// The six comparisons. Quantized operands are first moved to one scale.
#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::comparisons {
using namespace frame;
namespace {

constexpr Input a{0, "a"};
constexpr Input b{1, "b"};
constexpr Output y{0, "y"};

using Relation = Word (*)(Word u, Word v);

Word is_below(Word u, Word v) { return u < v; }
Word is_above(Word u, Word v) { return v < u; }
Word is_at_most(Word u, Word v) { return !step("above", v < u); }
Word is_at_least(Word u, Word v) { return !step("below", u < v); }
Word is_equal(Word u, Word v) { return u == v; }
Word is_unequal(Word u, Word v) { return !step("same", u == v); }

// Kernels compare in steps of 1/256, and take no scale of 1 or more. So where the greater scale is
// not between those two, both are divided by the power of two that brings it there.
float unit(const Case& c) {
  const std::int64_t exponent = exponent_of(std::max(input_of(c, 0).scale, input_of(c, 1).scale));
  const std::int64_t excess = exponent - std::clamp<std::int64_t>(exponent, -8, -1);
  return single_of(static_cast<Bits>(127 + excess) << 23);
}

template <Relation holds>
Word quantized(Lane& l) {
  const Scale common{{unit(l.test)}};
  const Word shift = l.parameter("left_shift", 8, {8, 8});
  const auto moved = [&](const Input& x, std::string_view offset, const Names& names) {
    const Word centred = l[x] + l.offset(offset, x);
    return rescale(centred * (1 << shift), l.fraction(names, l.scale(x) / common, RatioRule::f64));
  };
  const Word u = moved(a, "input1_offset", {"input1_multiplier", "input1_shift", "u", "input"});
  return holds(u, moved(b, "input2_offset", {"input2_multiplier", "input2_shift", "v", "input"}));
}

template <Relation holds>
Word plain(Lane& l) {
  return holds(l[a], l[b]);
}

// The two zeros are equal, and a NaN is unequal to everything.
template <Relation holds>
Word real(Lane& l) {
  const Word has_a_nan = step("unordered", is_nan(l[a]) || is_nan(l[b]), "whether a or b is NaN");
  const Word u = step("u", ordinal(l[a]), "the place of a among all f32");
  const Word v = step("v", ordinal(l[b]), "the place of b among all f32");
  return select(has_a_nan, one_if(holds == is_unequal), holds(u, v));
}

constexpr Condition kModestScales{
    "When quantized, both scales are below 2^100", [](const Case& c) {
      return unless(c[a].type().width() > 16 ||
                        std::max(input_of(c, 0).scale, input_of(c, 1).scale) < 0x1p100F,
                    "one is not");
    }};

template <Relation holds>
Op comparison(std::string_view name, std::string_view summary, const Builtin& builtin) {
  Op own{.name = name,
         .summary = summary,
         .inputs = {a, b},
         .outputs = {y},
         .builtin = builtin,
         .rules = {{"C1", kOperands},
                   {"U1", kTypes},
                   {"U2", kScales},
                   {"C2", kShapesBroadcast},
                   {"U3", kModestScales}},
         .pattern = elementwise(),
         .forms = {{{q8, q8, boolean}, quantized<holds>},
                   {{qu8, qu8, boolean}, quantized<holds>},
                   {{q16, q16, boolean}, quantized<holds>},
                   {{f32, f32, boolean}, real<holds>},
                   {{i32, i32, boolean}, plain<holds>},
                   {{i64, i64, boolean}, plain<holds>}},
         .features = concatenate(broadcast_features(),
                                 {{"input_scale", "floor(log2) of the greater scale of a and b",
                                   [](const Case& c) {
                                     return exponent_of(
                                         std::max(input_of(c, 0).scale, input_of(c, 1).scale));
                                   }}}),
         .parameters = {{"left_shift", "It is 8"},
                        kInput1Offset,
                        {"input1_multiplier",
                         "The multiplier of sa, over the power of two that brings the greater "
                         "scale to between 1/256 and 1"},
                        {"input1_shift", kShiftMeaning},
                        kInput2Offset,
                        {"input2_multiplier", "The multiplier of sb, likewise"},
                        {"input2_shift", kShiftMeaning}}};
  if (holds == is_equal || holds == is_unequal)
    own.forms.push_back({{boolean, boolean, boolean}, plain<holds>});
  return own;
}

Builtin builtin(std::string_view name, int code, std::string_view table, int type,
                int (*version)(const Case&)) {
  return {
      .name = name, .code = code, .options_table = table, .options_type = type, .version = version};
}

}  // namespace

Op below() {
  return comparison<is_below>("tfl.less",
                              "whether a < b, with broadcasting: i8, ui8, i16, f32, i32, i64",
                              builtin("LESS", 58, "LessOptions", 41, version_by_type<3>));
}

Op at_most() {
  return comparison<is_at_most>(
      "tfl.less_equal", "whether a <= b, with broadcasting: i8, ui8, i16, f32, i32, i64",
      builtin("LESS_EQUAL", 63, "LessEqualOptions", 46, version_by_type<1>));
}

Op above() {
  return comparison<is_above>("tfl.greater",
                              "whether a > b, with broadcasting: i8, ui8, i16, f32, i32, i64",
                              builtin("GREATER", 61, "GreaterOptions", 44, version_by_type<1>));
}

Op at_least() {
  return comparison<is_at_least>(
      "tfl.greater_equal", "whether a >= b, with broadcasting: i8, ui8, i16, f32, i32, i64",
      builtin("GREATER_EQUAL", 62, "GreaterEqualOptions", 45, version_by_type<3>));
}

Op equal() {
  return comparison<is_equal>("tfl.equal",
                              "whether a = b, with broadcasting: i8, ui8, i16, f32, i32, i64, i1",
                              builtin("EQUAL", 71, "EqualOptions", 53, version_by_type<5>));
}

Op unequal() {
  return comparison<is_unequal>(
      "tfl.not_equal", "whether a != b, with broadcasting: i8, ui8, i16, f32, i32, i64, i1",
      builtin("NOT_EQUAL", 72, "NotEqualOptions", 54, version_by_type<4>));
}

}  // namespace assay::tfl::comparisons

namespace assay::tfl::less {
frame::Op declare() { return comparisons::below(); }
}  // namespace assay::tfl::less

namespace assay::tfl::less_equal {
frame::Op declare() { return comparisons::at_most(); }
}  // namespace assay::tfl::less_equal

namespace assay::tfl::greater {
frame::Op declare() { return comparisons::above(); }
}  // namespace assay::tfl::greater

namespace assay::tfl::greater_equal {
frame::Op declare() { return comparisons::at_least(); }
}  // namespace assay::tfl::greater_equal

namespace assay::tfl::equal {
frame::Op declare() { return comparisons::equal(); }
}  // namespace assay::tfl::equal

namespace assay::tfl::not_equal {
frame::Op declare() { return comparisons::unequal(); }
}  // namespace assay::tfl::not_equal
