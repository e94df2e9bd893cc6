// The six comparisons. Quantized operands are compared by the real values that they stand for.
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

// The scale as an integer, in units of the last place of the other one, if that is less. Past 18
// doublings, one step outweighs all of the other operand.
Word weight(Lane& l, std::string_view name, const Input& own, const Input& other) {
  const auto bits_of = [&](const Input& x) {
    return std::bit_cast<std::int32_t>(input_of(l.test, x.position).scale);
  };
  const std::int64_t significand = (bits_of(own) & 0x7fffff) | 0x800000;
  return l.parameter(
      name, significand << std::clamp((bits_of(own) >> 23) - (bits_of(other) >> 23), 0, 18),
      {1 << 23, std::int64_t{1} << 42});
}

template <Relation holds>
Word quantized(Lane& l) {
  const Word of_a = l[a] + l.offset("input1_offset", a);
  const Word of_b = l[b] + l.offset("input2_offset", b);
  const Word u = step("u", fits(of_a * weight(l, "input1_weight", a, b), kI64));
  return holds(u, step("v", fits(of_b * weight(l, "input2_weight", b, a), kI64)));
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

template <Relation holds>
Op comparison(std::string_view name, std::string_view summary, Builtin builtin) {
  Op own{.name = name,
         .summary = summary,
         .inputs = {a, b},
         .outputs = {y},
         .builtin = std::move(builtin),
         .rules = {{"C1", kOperands}, {"U1", kTypes}, {"U2", kScales}, {"C2", kShapesBroadcast}},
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
         .parameters = {
             kInput1Offset,
             kInput2Offset,
             {"input1_weight", "The scale of a, as an integer in a unit that both scales share"},
             {"input2_weight", "The scale of b, likewise"}}};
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
