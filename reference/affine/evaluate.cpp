#include "reference/affine/evaluate.h"

namespace assay::affine {

std::optional<Integer> apply_binary(Kind binary, const Integer& a, const Integer& b) {
  if (binary == Kind::add) return a + b;
  if (binary == Kind::mul) return a * b;
  if (b <= 0) return std::nullopt;
  if (binary == Kind::floordiv) return floor_div(a, b);
  return binary == Kind::ceildiv ? ceil_div(a, b) : mod(a, b);
}

std::optional<Integer> evaluate(const Expr& expr, const Map& space, const Point& point) {
  if (expr.is(Kind::constant)) return expr.value();
  if (expr.is_leaf()) return point[space.column_of(expr)];
  const std::optional<Integer> a = evaluate(expr.lhs(), space, point);
  const std::optional<Integer> b = evaluate(expr.rhs(), space, point);
  return a && b ? apply_binary(expr.kind(), *a, *b) : std::nullopt;
}

std::optional<std::vector<Integer>> evaluate(const Map& map, const Point& point) {
  std::vector<Integer> values;
  bool inside = true;
  for (std::size_t i = 0; i < map.results.size(); ++i) {
    const std::optional<Integer> value = evaluate(map.results[i], map, point);
    if (!value) return std::nullopt;
    values.push_back(*value);
    if (map.is_set) inside = inside && (map.is_equality[i] ? *value == 0 : *value >= 0);
  }
  return map.is_set ? std::vector<Integer>{inside ? 1 : 0} : values;
}

}  // namespace assay::affine
