#include "reference/families/int8/operands.h"

#include <algorithm>
#include <utility>

namespace assay::int8 {

namespace {

constexpr std::size_t kHighestUsualRank = 6;

bool has_activation(const Case& test) {
  return std::ranges::count(test.attributes.schema(), "activation", &AttributeSpec::name) > 0;
}

bool is_usual(const Case& test) {
  const auto is_low = [](const std::optional<Tensor>& x) {
    return !x || x->rank() <= kHighestUsualRank;
  };
  return std::ranges::all_of(test.inputs, is_low) &&
         !(has_activation(test) && activation_is_ignored(test.attributes));
}

}  // namespace

Breach check_operands(const Case& test, std::size_t required) {
  const std::vector<std::string_view>& roles = test.op->input_roles;
  for (std::size_t i = 0; i < required; ++i) {
    if (!optional_input(test, i))
      return breach(test, kOperands, "the input ", roles[i], " is missing");
  }
  if (test.inputs.size() <= roles.size() && test.outputs.size() <= 1) return std::nullopt;
  return breach(test, kOperands, "inputs and outputs are at most ", roles.size(), " and 1, not ",
                test.inputs.size(), " and ", test.outputs.size());
}

Breach check_types(const Case& test, const std::vector<ElementType>& inputs, ElementType output) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Tensor* x = optional_input(test, i);
    if (x && x->type() != inputs[i])
      return breach(test, kTypes, test.op->input_roles[i], " is ", x->type().name(), ", not ",
                    inputs[i].name());
  }
  if (test.outputs.empty() || test.outputs[0].type == output) return std::nullopt;
  return breach(test, kTypes, "the output is ", test.outputs[0].type.name(), ", not ",
                output.name());
}

Breach check_scale(const Case& test, std::string_view operand, QuantParams own) {
  if (own.scale == 0)
    return breach(test, kScales, operand, " needs one scale, and has none, several or 0");
  if (!is_positive_normal(own.scale))
    return breach(test, kScales, operand, " has the scale ", own.scale);
  if (std::in_range<std::int8_t>(own.zero_point)) return std::nullopt;
  return breach(test, kScales, operand, " has the zero point ", own.zero_point);
}

Breach check_scales(const Case& test, std::string_view operand,
                    const std::optional<Quantization>& quantization, const Shape& shape) {
  if (!is_per_axis(quantization)) return check_scale(test, operand, per_tensor(quantization));
  const auto& [scales, zero_points, axis] = *quantization;
  if (!axis || *axis < 0 || *axis >= std::ssize(shape) || shape[*axis] != std::ssize(scales))
    return breach(test, kScales, "the ", scales.size(), " scales of ", operand,
                  " do not fit their axis of ", shape);
  for (std::size_t i = 0; i < scales.size(); ++i) {
    if (Breach found = check_scale(test, operand, {scales[i], zero_points[i]})) return found;
  }
  return std::nullopt;
}

QuantParams at_lane(const Quantization& quantization, const Shape& shape, std::size_t lane) {
  const std::size_t count = quantization.scales.size();
  if (count == 1) return {quantization.scales[0], quantization.zero_points[0]};
  for (std::size_t axis = *quantization.axis + 1; axis < shape.size(); ++axis) lane /= shape[axis];
  return {quantization.scales[lane % count], quantization.zero_points[lane % count]};
}

Breach check_i8_operands(const Case& test, std::size_t inputs, QuantParams undeclared) {
  if (Breach found = check_operands(test, inputs)) return found;
  if (Breach found = check_types(test, std::vector(inputs, kI8), kI8)) return found;
  for (std::size_t i = 0; i < inputs; ++i) {
    if (Breach found = check_scale(test, test.op->input_roles[i], input_of(test, i))) return found;
  }
  return check_scale(test, "the output", output_of(test, undeclared));
}

Breach check_bounds(const Case& test, QuantParams output) {
  if (quantized_range(activation_of(test.attributes), kI8, output).status ==
      QuantizedRange::Status::fits)
    return std::nullopt;
  return breach(test, kBoundsFit, "at output scale ", output.scale, ", a bound of ",
                test.attributes.get<std::string>("activation"), " leaves int32");
}

Tensor blank_result(Shape shape, QuantParams output) {
  return {kI8, std::move(shape), Quantization::per_tensor(output.scale, output.zero_point)};
}

Level usual_level(const Case& valid, const Shape& result, bool is_odd) {
  if (element_count(result) == 0) return Level::disputed;
  return is_odd || !is_usual(valid) || result.size() > kHighestUsualRank ? Level::extended
                                                                         : Level::core;
}

bool is_delegated(const Case& valid, const Profile::Choices& choices) {
  return choices.is_delegate && is_usual(valid);
}

std::string describe_setting(const Case& valid, const std::vector<QuantParams>& inputs,
                             QuantParams output) {
  std::string scales;
  std::string zero_points;
  bool has_zero_point = output.zero_point != 0;
  for (const QuantParams& input : inputs) {
    scales += text(scales.empty() ? "" : ", ", input.scale);
    zero_points += text(zero_points.empty() ? "" : ", ", input.zero_point);
    has_zero_point = has_zero_point || input.zero_point != 0;
  }
  const std::string_view arrow = inputs.empty() ? "" : " -> ";
  std::string line = text(" at scales ", scales, arrow, output.scale);
  if (has_zero_point) line += text(", zero points ", zero_points, arrow, output.zero_point);
  const std::string activation =
      has_activation(valid) ? valid.attributes.get<std::string>("activation") : "NONE";
  return activation == "NONE" ? line : text(line, ", ", activation);
}

}  // namespace assay::int8
