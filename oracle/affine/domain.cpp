#include "oracle/affine/domain.h"

#include <algorithm>

#include "reference/affine/print.h"
#include "reference/core/text.h"

namespace assay::affine {
namespace {

constexpr std::size_t kLongestDivisionShown = 200;

template <typename Visit>
void for_each_doubtful_division(const Expr& expr, const Visit& visit) {
  if (expr.is_leaf()) return;
  for_each_doubtful_division(expr.lhs(), visit);
  for_each_doubtful_division(expr.rhs(), visit);
  if (divides(expr.kind()) && (!expr.rhs().is(Kind::constant) || expr.rhs().value() <= 0))
    visit(expr);
}

}  // namespace

std::vector<Expr> doubtful_divisors(const Map& map) {
  std::vector<Expr> divisors;
  for (const Expr& result : map.results) {
    for_each_doubtful_division(result, [&](const Expr& division) {
      if (std::ranges::count(divisors, division.rhs()) == 0) divisors.push_back(division.rhs());
    });
  }
  return divisors;
}

Map domain_of(const Map& space, const std::vector<Expr>& divisors) {
  Map set{.dims = space.dims, .symbols = space.symbols, .is_set = true};
  // The remainder adds nothing to the value, but makes the divisor one of the set's own.
  for (const Expr& divisor : divisors)
    set = where_positive(std::move(set), {Kind::add, divisor, Expr(Kind::mod, 0, divisor)});
  return set;
}

Map where_positive(Map set, const Expr& value) {
  set.results.emplace_back(Kind::add, value, Expr(-1));
  set.is_equality.push_back(false);
  return set;
}

Map only_within(Map map, const Map& set) {
  for (std::size_t i = 0; i < set.results.size() && !map.results.empty(); ++i) {
    for (const std::int64_t sign : {1, -1}) {
      if (sign < 0 && !set.is_equality[i]) continue;
      // It is 0, and has a value just where the constraint is not negative.
      const Expr zero(Kind::mod, 0, Expr(Kind::add, Expr(Kind::mul, set.results[i], sign), 1));
      map.results[0] = Expr(Kind::add, map.results[0], Expr(Kind::mul, zero, 0));
    }
  }
  return map;
}

std::string BadDivision::describe() const {
  const std::string whole = to_text(division);
  return text("the divisor of ", whole.substr(0, kLongestDivisionShown),
              whole.size() > kLongestDivisionShown ? "..." : "", " is ", divisor.decimal());
}

std::optional<BadDivision> first_bad_division(const Map& map, const Point& point) {
  std::optional<BadDivision> first;
  for (const Expr& result : map.results) {
    for_each_doubtful_division(result, [&](const Expr& division) {
      if (first) return;
      const std::optional<Integer> divisor = evaluate(division.rhs(), map, point);
      if (divisor && *divisor <= 0) first = BadDivision{division, *divisor};
    });
  }
  return first;
}

}  // namespace assay::affine
