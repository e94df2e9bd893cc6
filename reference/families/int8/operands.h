// The checks and the views of tensors that every int8 op needs.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "reference/families/activation.h"
#include "reference/families/int8/rules.h"

namespace assay::int8 {

inline std::span<const std::int8_t> lanes_of(const Tensor& i8) {
  return {reinterpret_cast<const std::int8_t*>(i8.bytes().data()), i8.size()};
}

inline QuantParams input_of(const Case& test, std::size_t position = 0) {
  return per_tensor(test.inputs[position]->quantization);
}

inline QuantParams output_of(const Case& test, QuantParams undeclared = {}) {
  const bool is_declared = !test.outputs.empty() && test.outputs[0].quantization;
  return is_declared ? per_tensor(test.outputs[0].quantization) : undeclared;
}

inline bool is_per_axis(const std::optional<Quantization>& quantization) {
  return quantization && quantization->scales.size() > 1;
}

// The scale and zero point of one lane of a tensor that passed check_scales.
QuantParams at_lane(const Quantization& quantization, const Shape& shape, std::size_t lane);

// The optional input at that position, or null.
inline const Tensor* optional_input(const Case& test, std::size_t position) {
  return position < test.inputs.size() && test.inputs[position] ? &*test.inputs[position] : nullptr;
}

// The inputs after the first `required` may be absent.
Breach check_operands(const Case& test, std::size_t required);
Breach check_types(const Case& test, const std::vector<ElementType>& inputs, ElementType output);
Breach check_scale(const Case& test, std::string_view operand, QuantParams own);
// The same for an operand that may have a scale for each index of an axis.
Breach check_scales(const Case& test, std::string_view operand,
                    const std::optional<Quantization>& quantization, const Shape& shape);

// Operands, types and scales, for an op from `inputs` i8 tensors to one.
Breach check_i8_operands(const Case& test, std::size_t inputs, QuantParams undeclared = {});
Breach check_bounds(const Case& test, QuantParams output);

Tensor blank_result(Shape shape, QuantParams output);

// `is_odd` is the op's own reason for which a runtime may decline the case.
Level usual_level(const Case& valid, const Shape& result, bool is_odd = false);

// Whether the XNNPACK delegate would take an op with these ranks and this activation.
bool is_delegated(const Case& valid, const Profile::Choices& choices);

// " at scales 1, 0.5 -> 2, zero points 3, 0 -> 0, RELU", for `describe_lane`.
std::string describe_setting(const Case& valid, const std::vector<QuantParams>& inputs,
                             QuantParams output);

}  // namespace assay::int8
