// The arithmetic of floats. Their fastmath flags are applied in reference/ir/definition.cpp.
#include "reference/ir/definition.h"

namespace assay::ir {
namespace {

using terms::Real;

Real real(const Lane& l, Term code) { return unpack(code, *l.in.format); }

// So that swapping the operands, or negating both, gives the same terms.
void put_in_order(Lane& l) {
  const auto age = [&](Term code) { return real(l, code).significand.id(); };
  const terms::TermId of_a = age(l.a);
  if (std::pair(age(l.b), l.b.id()) < std::pair(of_a, l.a.id())) std::swap(l.a, l.b);
}

template <Real (*operation)(const Real&, const Real&)>
Term commuting(Lane& l) {
  put_in_order(l);
  const Real a = real(l, l.a);
  return l.rounded(operation(a, real(l, l.b)));
}

Term difference(Lane& l) {
  const Real a = real(l, l.a);
  Real b = real(l, l.b);
  b.is_negative = !b.is_negative;
  return l.rounded(sum(a, b));
}

Term divide(Lane& l) {
  // The sign of a zero divisor is that of an infinity.
  Element divisor = l.second;
  if (l.has("nsz") && has_two_zeros(*l.in.format)) divisor.has_any_sign = real(l, l.b).is_zero();
  divisor = l.step.with_its_sign(divisor, l.in);
  l.result.is_loose = l.result.is_loose || divisor.is_loose;
  const Real a = real(l, l.a);
  return l.rounded(quotient(a, real(l, divisor.bits)));
}

Term truncated_remainder(Lane& l) {
  const Real a = real(l, l.a);
  return l.rounded(remainder(a, real(l, l.b), *l.in.format));
}

Term negation(Lane& l) {
  const auto [code, has_no_code] = negate(l.a, *l.in.format);
  l.poison_if(l.step.open(OpenPoint::missing_code, has_no_code));
  l.result.is_any_nan = l.first.is_any_nan;
  return code;
}

enum class Nans { win, lose };

template <bool wants_greater, Nans nans>
Term extreme_float(Lane& l) {
  put_in_order(l);
  const Real a = real(l, l.a);
  const Real b = real(l, l.b);
  const Term rank_of_a = rank(l.a, *l.in.format);
  const Term rank_of_b = rank(l.b, *l.in.format);
  const Term are_two_zeros = a.is_zero() && b.is_zero() && differ(l.a, l.b);
  const Term is_a_less = select(are_two_zeros, a.is_negative, signed_less(rank_of_a, rank_of_b));
  const Term number = wants_greater ? select(is_a_less, l.b, l.a) : select(is_a_less, l.a, l.b);
  if (nans == Nans::win) {
    l.result.is_any_nan = a.is_nan || b.is_nan;
    return select(a.is_nan, l.a, select(b.is_nan, l.b, number));
  }
  l.result.is_any_nan = a.is_nan && b.is_nan;
  l.result.has_any_sign = are_two_zeros;
  return select(a.is_nan, l.b, select(b.is_nan, l.a, number));
}

Term compare_floats(Lane& l) {
  const std::string_view predicate =
      kFloatPredicates.at(l.step.choice_among("predicate", kFloatPredicates.size()));
  if (predicate == "true" || predicate == "false") return predicate == "true" ? 1 : 0;
  const Term a_is_nan = real(l, l.a).is_nan;
  const Term is_unordered = a_is_nan || real(l, l.b).is_nan;
  if (predicate == "ord" || predicate == "uno")
    return predicate == "ord" ? !is_unordered : is_unordered;
  Term a = rank(l.a, *l.in.format);
  Term b = rank(l.b, *l.in.format);
  const std::string_view relation = predicate.substr(1);
  if (relation.starts_with('g')) std::swap(a, b);
  Term holds = relation.ends_with('t') ? signed_less(a, b) : !signed_less(b, a);
  if (relation == "eq" || relation == "ne") holds = relation == "eq" ? equal(a, b) : differ(a, b);
  return predicate.starts_with('o') ? holds && !is_unordered : holds || is_unordered;
}

}  // namespace

OpDefinitions float_ops() {
  const auto binary_op = [](std::string_view name, std::string_view summary, Term (*each)(Lane&)) {
    return OpDefinition{name, summary, Form::floats, each, {"fastmath"}};
  };
  return {binary_op("arith.addf", "x0 + x1, rounded to nearest even", commuting<terms::sum>),
          binary_op("arith.subf", "x0 - x1, rounded to nearest even", difference),
          binary_op("arith.mulf", "x0 * x1, rounded to nearest even", commuting<terms::product>),
          binary_op("arith.divf", "x0 / x1, rounded to nearest even", divide),
          binary_op("arith.remf", "the exact remainder, with the sign of x0", truncated_remainder),
          binary_op("arith.maximumf", "the greater; a NaN wins, and -0 is below +0",
                    extreme_float<true, Nans::win>),
          binary_op("arith.minimumf", "the lesser; a NaN wins, and -0 is below +0",
                    extreme_float<false, Nans::win>),
          binary_op("arith.maxnumf", "the greater; a NaN loses, and of two zeros either",
                    extreme_float<true, Nans::lose>),
          binary_op("arith.minnumf", "the lesser; a NaN loses, and of two zeros either",
                    extreme_float<false, Nans::lose>),
          {"arith.negf", "x0 with the other sign", Form::one_float, negation, {"fastmath"}},
          {"arith.cmpf",
           "one of sixteen comparisons",
           Form::floats_to_truth,
           compare_floats,
           {"predicate", "fastmath"}}};
}

}  // namespace assay::ir
