#include "oracle/affine/normal_form.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace assay::affine {
namespace {

constexpr std::size_t kMostProducts = 2000;

Polynomial single(std::size_t monomial, const Integer& coefficient) {
  return coefficient == 0 ? Polynomial{} : Polynomial{{monomial, coefficient}};
}

void divide_coefficients(Polynomial& polynomial, const Integer& divisor) {
  for (Term& term : polynomial) term.coefficient = floor_div(term.coefficient, divisor);
  std::erase_if(polynomial, [](const Term& term) { return term.coefficient == 0; });
}

}  // namespace

std::optional<Integer> constant_of(const Polynomial& polynomial) {
  if (polynomial.empty()) return Integer(0);
  return polynomial.back().monomial == 0 ? std::optional(polynomial[0].coefficient) : std::nullopt;
}

Polynomial plus_multiple(const Polynomial& a, const Integer& factor, const Polynomial& b) {
  Polynomial sum;
  sum.reserve(a.size() + b.size());
  auto next = a.begin();
  for (const Term& term : b) {
    while (next != a.end() && next->monomial < term.monomial) sum.push_back(*next++);
    Integer coefficient = factor * term.coefficient;
    if (next != a.end() && next->monomial == term.monomial)
      coefficient = coefficient + (next++)->coefficient;
    if (coefficient != 0) sum.push_back({term.monomial, std::move(coefficient)});
  }
  sum.insert(sum.end(), next, a.end());
  return sum;
}

NormalForm::NormalForm(const Map& space, bool records)
    : space_(space),
      records_(records),
      monomials_(1 + space.variables()),
      is_pure_(monomials_.size(), true) {}

bool NormalForm::is_pure(const Polynomial& polynomial) const {
  return std::ranges::all_of(polynomial, [&](const Term& term) { return is_pure_[term.monomial]; });
}

std::size_t NormalForm::intern(Monomial monomial) {
  const std::size_t position = std::ranges::find(monomials_, monomial) - monomials_.begin();
  if (position == monomials_.size()) {
    if (!monomial.is_quotient() && position > kMostProducts) throw TooLarge();
    is_pure_.push_back(monomial.is_quotient() && constant_of(monomial.divisor) &&
                       is_pure(monomial.dividend));
    monomials_.push_back(std::move(monomial));
  }
  return position;
}

std::vector<std::size_t> NormalForm::factors_of(std::size_t monomial) const {
  if (monomial == 0 || !monomials_[monomial].factors.empty()) return monomials_[monomial].factors;
  return {monomial};
}

std::size_t NormalForm::product_of(std::vector<std::size_t> factors) {
  if (factors.size() < 2) return factors.empty() ? 0 : factors[0];
  std::ranges::sort(factors);
  return intern({std::move(factors)});
}

Polynomial NormalForm::times(const Polynomial& a, const Polynomial& b) {
  if (const auto factor = constant_of(b)) return plus_multiple({}, *factor, a);
  if (const auto factor = constant_of(a)) return plus_multiple({}, *factor, b);
  if (a.size() * b.size() > kMostProducts) throw TooLarge();
  Polynomial product;
  for (const Term& x : a) {
    for (const Term& y : b) {
      std::vector<std::size_t> factors = factors_of(x.monomial);
      std::ranges::copy(factors_of(y.monomial), std::back_inserter(factors));
      product = plus_multiple(product, x.coefficient, single(product_of(factors), y.coefficient));
    }
  }
  return product;
}

// Any multiple of the divisor may move out of a quotient (L1). This takes what the divisor's last
// term goes into; for a constant, that leaves every coefficient in [0, c).
Polynomial NormalForm::take_multiples(Polynomial& dividend, const Polynomial& divisor) {
  Polynomial whole;
  const Term& lead = divisor.back();
  if (lead.monomial == 0) {
    whole = dividend;
    divide_coefficients(whole, lead.coefficient);
  } else {
    const std::vector<std::size_t> lead_factors = factors_of(lead.monomial);
    const Integer sign = lead.coefficient < 0 ? -1 : 1;
    for (const Term& term : dividend) {
      const std::vector<std::size_t> factors = factors_of(term.monomial);
      if (!std::ranges::includes(factors, lead_factors)) continue;
      std::vector<std::size_t> others;
      std::ranges::set_difference(factors, lead_factors, std::back_inserter(others));
      whole = plus_multiple(
          whole, sign,
          single(product_of(others), floor_div(term.coefficient, sign * lead.coefficient)));
    }
  }
  dividend = plus_multiple(dividend, -1, times(whole, divisor));
  return whole;
}

Polynomial NormalForm::quotient(Polynomial dividend, Polynomial divisor) {
  const bool by_constant = constant_of(divisor).has_value();
  Division division{take_multiples(dividend, divisor), 0, std::nullopt};
  // What an exact ceiling leaves: -1 is one divisor down, with divisor - 1 left over.
  if (constant_of(dividend) == Integer(-1)) {
    division.whole = plus_multiple(division.whole, 1, std::exchange(dividend, {}));
  }
  // A common factor cancels, and by a constant even if the dividend's constant lacks it (L2).
  for (const Term& term : divisor) division.common = gcd(division.common, term.coefficient);
  for (const Term& term : dividend) {
    if (term.monomial != 0 || !by_constant)
      division.common = gcd(division.common, term.coefficient);
  }
  divide_coefficients(dividend, division.common);
  divide_coefficients(divisor, division.common);
  if (!dividend.empty()) division.rest = intern({{}, std::move(dividend), std::move(divisor)});
  Polynomial result =
      division.rest ? plus_multiple(division.whole, 1, single(*division.rest, 1)) : division.whole;
  if (records_) divisions_.push_back(std::move(division));
  return result;
}

Polynomial NormalForm::of(const Expr& expr) {
  if (expr.is(Kind::constant)) return single(0, expr.value());
  if (expr.is_leaf()) return single(1 + space_.column_of(expr), 1);
  const Polynomial a = of(expr.lhs());
  const Polynomial b = of(expr.rhs());
  if (expr.is(Kind::add)) return plus_multiple(a, 1, b);
  if (expr.is(Kind::mul)) return times(a, b);

  const std::optional<Integer> constant = constant_of(b);
  if ((!constant || *constant <= 0) && std::ranges::count(conditions_, b) == 0)
    conditions_.push_back(b);
  if (constant && *constant <= 0) return {};  // no point has a value, so any will do
  if (expr.is(Kind::floordiv)) return quotient(a, b);
  if (expr.is(Kind::mod)) return plus_multiple(a, -1, times(quotient(a, b), b));  // L4
  return quotient(plus_multiple(plus_multiple(a, 1, b), -1, single(0, 1)), b);    // L3
}

}  // namespace assay::affine
