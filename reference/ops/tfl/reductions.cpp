// REDUCE_MAX, REDUCE_MIN and REDUCE_ALL choose one of their terms.
#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/axes.h"

namespace assay::tfl::reductions {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input axes{1, "axes"};
constexpr Output y{0, "y", declared_or_inherited};

Word largest(Lane& l) { return greatest(l.each(x)); }
Word least(Lane& l) { return -greatest(-l.each(x)); }

// The two zeros are equal, so either may be chosen.
Word of_either_zero(Lane& l, Word chosen) {
  const Word has_minus_zero = greatest(l.each(x) == std::int64_t{1} << 31);
  l.either_sign_if(has_minus_zero && is_zero(chosen));
  return chosen;
}

Word largest_float(Lane& l) { return of_either_zero(l, largest(l)); }

Word least_float(Lane& l) {
  const Word minus = l.real_constant(-1);
  return of_either_zero(l, fmul(greatest(fmul(l.each(x), minus)), minus));
}

template <int sign>
void arrange(Random& random, Case& c) {
  draw_axes(random, c);
  if (c[x].type() == kI1 || !random.one_in(4)) plant_peaks(random, c, sign);
}

Op reduction(std::string_view name, std::string_view summary, Builtin builtin, Arrange how) {
  return {.name = name,
          .summary = summary,
          .inputs = {x, axes},
          .outputs = {y},
          .attributes = {{"keep_dims", AttributeKind::boolean, false}},
          .builtin = std::move(builtin),
          .rules = {{"C1", kOperands}, {"U1", kTypes}, {"C2", kAxesExist}, {"U3", kHasTerms}},
          .pattern = over_axes(how),
          .caveats = {kVariableAxes},
          .features = concatenate(axes_features(), {kAxesCount}),
          .parameters = {folded_parameter()}};
}

Op of_numbers(Op own, LaneRule integer, LaneRule real) {
  own.builtin->version = version_by_type<>;
  own.rules.insert(own.rules.end(), {{"U2", kScales}, {"C3", kOneQuantization}, {"U4", kFinite}});
  for (const Slot& slot : {q8, qu8, q16, f32, i32, i64})
    own.forms.push_back({{slot, i32, slot}, slot.type == kF32 ? real : integer});
  return own;
}

}  // namespace

Op highest() {
  return of_numbers(
      reduction("tfl.reduce_max",
                "the greatest element along some axes: i8, ui8, i16, f32, i32, i64",
                {"REDUCE_MAX", 82, "ReducerOptions", 27, {{"keep_dims"}}}, arrange<1>),
      largest, largest_float);
}

Op lowest() {
  return of_numbers(
      reduction("tfl.reduce_min", "the least element along some axes: i8, ui8, i16, f32, i32, i64",
                {"REDUCE_MIN", 89, "ReducerOptions", 27, {{"keep_dims"}}}, arrange<-1>),
      least, least_float);
}

Op all_true() {
  Op own = reduction("tfl.reduce_all", "whether all elements along some axes are true: i1",
                     {"REDUCE_ALL", 140, "ReducerOptions", 27, {{"keep_dims"}}}, arrange<-1>);
  own.forms = {{{boolean, i32, boolean}, least}};
  return own;
}

}  // namespace assay::tfl::reductions

namespace assay::tfl::reduce_max {
frame::Op declare() { return reductions::highest(); }
}  // namespace assay::tfl::reduce_max

namespace assay::tfl::reduce_min {
frame::Op declare() { return reductions::lowest(); }
}  // namespace assay::tfl::reduce_min

namespace assay::tfl::reduce_all {
frame::Op declare() { return reductions::all_true(); }
}  // namespace assay::tfl::reduce_all
