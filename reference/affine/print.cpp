#include "reference/affine/print.h"

#include "reference/core/text.h"

namespace assay::affine {
namespace {

using enum Kind;

std::string operand(const Expr& expr) {
  return expr.is_leaf() ? to_text(expr) : text("(", to_text(expr), ")");
}

std::string summand(const Expr& expr) { return expr.is(add) ? operand(expr) : to_text(expr); }

// The literal 2^63 does not parse.
bool is_negatable(const Expr& expr) {
  return expr.is(constant) && expr.value() < 0 && expr.value() != INT64_MIN;
}

std::string second_summand(const Expr& term) {
  if (is_negatable(term)) return text(" - ", -term.value());
  if (!term.is(mul) || !is_negatable(term.rhs())) return " + " + summand(term);
  if (term.rhs().value() == -1) return " - " + summand(term.lhs());
  return text(" - ", operand(term.lhs()), " * ", -term.rhs().value());
}

const char* product_operator(Kind kind) {
  if (kind == floordiv) return " floordiv ";
  if (kind == ceildiv) return " ceildiv ";
  return kind == mod ? " mod " : " * ";
}

template <typename Item>
std::string joined(std::size_t count, Item item) {
  std::string list;
  for (std::size_t i = 0; i < count; ++i) list += text(i == 0 ? "" : ", ", item(i));
  return list;
}

}  // namespace

std::string to_text(const Expr& expr) {
  if (expr.is_constant(INT64_MIN)) return text("(", INT64_MIN + 1, " - 1)");
  if (expr.is(constant)) return text(expr.value());
  if (expr.is_leaf()) return text(expr.is(dim) ? "d" : "s", expr.value());
  if (expr.is(add)) return to_text(expr.lhs()) + second_summand(expr.rhs());
  if (expr.is(mul) && expr.rhs().is_constant(-1)) return "-" + operand(expr.lhs());
  return operand(expr.lhs()) + product_operator(expr.kind()) + operand(expr.rhs());
}

std::string to_text(const Map& map) {
  const auto result = [&](std::size_t i) {
    if (!map.is_set) return to_text(map.results[i]);
    return to_text(map.results[i]) + (map.is_equality[i] ? " == 0" : " >= 0");
  };
  const std::string symbols = joined(map.symbols, [](std::size_t i) { return text("s", i); });
  return text("(", joined(map.dims, [](std::size_t i) { return text("d", i); }), ")",
              symbols.empty() ? "" : "[" + symbols + "]", map.is_set ? " : (" : " -> (",
              map.is_set && map.results.empty() ? "0 == 0" : joined(map.results.size(), result),
              ")");
}

std::string describe_point(const Map& space, const Point& point) {
  if (point.empty()) return "the only point";
  return joined(point.size(), [&](std::size_t i) {
    return text(to_text(space.variable(i)), " = ", point[i].decimal());
  });
}

std::string describe_values(const Map& map, const std::vector<Integer>& values) {
  if (map.is_set) return values[0] == 0 ? "outside" : "inside";
  const std::string list =
      joined(values.size(), [&](std::size_t i) { return values[i].decimal(); });
  return values.size() == 1 ? list : "(" + list + ")";
}

}  // namespace assay::affine
