#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "reference/affine/evaluate.h"
#include "reference/affine/print.h"
#include "reference/ops/affine/map_op.h"
#include "vectors/cases/affine/c_arithmetic.h"
#include "vectors/cases/affine/faults/answer.h"

namespace assay::affine::apply {
namespace {

using enum Kind;
using Value = std::optional<Integer>;

std::size_t right_column(const Map& map, const Expr& variable) { return map.column_of(variable); }

bool right_constraint(const Integer& value, bool is_equality) {
  return is_equality ? value == 0 : value >= 0;
}

struct Knobs {
  Value (*binary)(Kind, const Integer&, const Integer&) = apply_binary;
  std::size_t (*column)(const Map&, const Expr& variable) = right_column;
  bool (*meets)(const Integer& value, bool is_equality) = right_constraint;
};

std::string shown(const Value& value) { return value ? value->decimal() : "undefined"; }

// Evaluates at one point.
struct Evaluator {
  Value of(const Expr& expr) const {
    if (expr.is(constant)) return expr.value();
    if (expr.is_leaf()) return points.integer(first_coordinate + knobs.column(map, expr));
    const Value a = of(expr.lhs());
    const Value b = of(expr.rhs());
    Value value = a && b ? knobs.binary(expr.kind(), *a, *b) : std::nullopt;
    if (trace) trace->note("value", shown(value), to_text(expr));
    return value;
  }

  Value membership() const {
    bool is_defined = true;
    bool is_inside = true;
    for (std::size_t i = 0; i < map.results.size(); ++i) {
      const Value value = of(map.results[i]);
      is_defined = is_defined && value;
      is_inside = is_inside && value && knobs.meets(*value, map.is_equality[i]);
    }
    if (!is_defined) return std::nullopt;
    return is_inside ? 1 : 0;
  }

  const Knobs& knobs;
  const Map& map;
  const Tensor& points;
  std::size_t first_coordinate;
  Trace* trace;
};

Tensor values_of(const Knobs& knobs, const Map& map, const Tensor& points, Trace* trace) {
  const std::size_t per_point = map.is_set ? 1 : map.results.size();
  Shape shape = points.shape();
  shape.back() = static_cast<std::int64_t>(per_point);
  Tensor y(map.is_set ? kI1 : points.type(), std::move(shape));
  for (std::size_t lane = 0; lane < y.size(); ++lane) {
    const Evaluator at{knobs, map, points, lane / per_point * map.variables(),
                       trace_of(trace, lane)};
    const Value value = map.is_set ? at.membership() : at.of(map.results[lane % per_point]);
    y.set_integer(lane, value.value_or(0).narrow().value_or(0));
    if (at.trace) at.trace->note("y", shown(value), "");
  }
  return y;
}

Fault::Run evaluating(const Knobs& knobs) {
  return [knobs](const Case& valid, Trace* trace) -> std::optional<FaultEffect> {
    const Map map = map_of(valid);
    if (knobs.meets != right_constraint && !map.is_set) return std::nullopt;
    return FaultEffect::gives(values_of(knobs, map, *valid.inputs[0], trace));
  };
}

Value truncating_floordiv(Kind kind, const Integer& a, const Integer& b) {
  return kind == floordiv && b > 0 ? truncated_quotient(a, b) : apply_binary(kind, a, b);
}

Value signed_remainder(Kind kind, const Integer& a, const Integer& b) {
  return kind == mod && b > 0 ? a - b * truncated_quotient(a, b) : apply_binary(kind, a, b);
}

Value biased_ceildiv(Kind kind, const Integer& a, const Integer& b) {
  return kind == ceildiv && b > 0 ? truncated_quotient(a + b - 1, b) : apply_binary(kind, a, b);
}

Value in_32_bits(Kind kind, const Integer& a, const Integer& b) {
  const Value value = apply_binary(kind, wrapped_to_32_bits(a), wrapped_to_32_bits(b));
  return value ? Value(wrapped_to_32_bits(*value)) : std::nullopt;
}

Integer as_double(const Integer& value) {
  if (!value.narrow()) return value;
  const auto rounded = static_cast<double>(*value.narrow());
  return rounded < 0x1p63 ? static_cast<std::int64_t>(rounded) : Integer(INT64_MAX) + 1;
}

Value dividing_doubles(Kind kind, const Integer& a, const Integer& b) {
  return apply_binary(kind, divides(kind) ? as_double(a) : a, b);
}

std::size_t symbols_first(const Map& map, const Expr& variable) {
  return variable.value() + (variable.is(dim) ? map.symbols : 0);
}

bool strictly(const Integer& value, bool is_equality) {
  return is_equality ? value == 0 : value > 0;
}

}  // namespace

Faults faults() {
  return {
      {"apply-floordiv-truncates", "floordiv rounds toward zero, as C's / does",
       evaluating({.binary = truncating_floordiv})},
      {"apply-signed-remainder", "mod takes the sign of the dividend, as C's % does",
       evaluating({.binary = signed_remainder})},
      {"apply-ceildiv-by-bias", "ceildiv is C's (a + b - 1) / b, which fails for a negative a",
       evaluating({.binary = biased_ceildiv})},
      {"apply-32-bit", "index arithmetic wraps at 32 bits", evaluating({.binary = in_32_bits})},
      {"apply-divides-doubles", "a dividend goes through a double, which keeps 53 bits",
       evaluating({.binary = dividing_doubles})},
      {"apply-symbols-first", "a point is read as symbols and then dims",
       evaluating({.column = symbols_first})},
      {"apply-strict-inequality", "the boundary of a set is left out: >= is taken for >",
       evaluating({.meets = strictly})},
  };
}

}  // namespace assay::affine::apply
