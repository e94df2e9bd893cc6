// A second opinion on tfl.sub: its rules. The arithmetic is shared with ADD.
#include <cmath>
#include <optional>
#include <string>

#include "oracle/formulas/activation.h"
#include "oracle/formulas/signed_sum.h"

namespace assay::opinion::tfl::sub {
namespace {

Refusal check_both_paths(const Binary& operands, const RealBounds& bounds) {
  const std::string& type = operands.a.type;
  for (const Operand* x : {&operands.a, &operands.b, &operands.output}) {
    const std::int32_t zero_point = zero_point_or_0(*x);
    if (!allows_zero_point(type, zero_point))
      return rejected(type + " cannot have zero point " + std::to_string(zero_point));
  }
  for (const std::optional<float>& bound : {bounds.low, bounds.high}) {
    if (!bound) continue;
    const float quotient = *bound / scale_or_0(operands.output);
    if (std::isnan(quotient) || std::abs(quotient) > 0x1p31f)
      return rejected("an activation bound over the output scale is NaN or beyond 2^31");
  }
  return std::nullopt;
}

Refusal check_general_path(const Binary& operands, const SumScales& scales) {
  const bool input_scales_positive = scale_or_0(operands.a) > 0 && scale_or_0(operands.b) > 0;
  if (!input_scales_positive) return rejected("an input scale is absent or not positive");
  if (std::signbit(scales.widened_output)) return rejected("the output scale is negative");
  if (!std::isfinite(scales.common) || !std::isfinite(scales.widened_output))
    return rejected("a scale is not finite once multiplied by its headroom");
  if (scales.widened_output == 0) return undefined("the output scale is absent or 0");
  if (scales.output_ratio() == 1) return rejected("the output multiplier is 1");
  return std::nullopt;
}

// Last, because a case that is both rejected and undefined is reported as rejected.
Refusal check_result(const Binary& operands) {
  if (operands.output.type != operands.a.type)
    return undefined("the output is declared " + operands.output.type + ", not " + operands.a.type);
  return check_size(operands.shape);
}

Opinion quantized_difference(const Binary& operands, const AttributeLookup& attributes) {
  if (const std::optional<Shifts> shifts = power_of_two_shifts(operands, attributes)) {
    if (const Refusal refusal = check_result(operands)) return *refusal;
    return power_of_two_sum(operands, Sign::minus, *shifts);
  }
  const SumScales scales(operands.a.type, scale_or_0(operands.a), scale_or_0(operands.b),
                         scale_or_0(operands.output));
  if (const Refusal refusal = check_general_path(operands, scales)) return *refusal;
  if (const Refusal refusal = check_result(operands)) return *refusal;
  return general_sum(operands, Sign::minus, scales);
}

Opinion answer(const Question& question) {
  if (!question.has_operands(2)) return rejected("it takes two inputs");
  const Operand& a = question.input(0);
  const Operand& b = question.input(1);
  const std::string activation = question.attributes.text("activation");
  const std::optional<RealBounds> bounds = real_bounds(activation);
  if (!bounds) return rejected("unknown activation " + activation);
  if (a.type != b.type) return rejected("the inputs are " + a.type + " and " + b.type);
  const std::optional<Shape> shape = broadcast_shape(a.shape, b.shape);
  if (!shape) return rejected("the shapes do not broadcast");

  const Binary operands{a, b, question.output_or({a.type}), *shape, activation};
  if (is_unquantized(a.type)) {
    if (const Refusal refusal = check_result(operands)) return *refusal;
    return unquantized(operands, Arithmetic::subtract);
  }
  if (!is_quantized(a.type)) return rejected("there is no kernel for " + a.type);
  if (const Refusal refusal = check_both_paths(operands, *bounds)) return *refusal;
  return quantized_difference(operands, question.attributes);
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::sub
