// Ingredients of the int8 ops' cases.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "vectors/cases/edits.h"
#include "vectors/cases/int8_steps.h"
#include "vectors/cases/op_generators.h"

namespace assay::int8 {

inline constexpr std::array<std::string_view, 4> kClamps{"NONE", "RELU", "RELU6", "RELU_N1_TO_1"};

inline Quantization quantization_of(QuantParams own) {
  return Quantization::per_tensor(own.scale, own.zero_point);
}
// An output that is declared keeps its type.
inline void set_output(Case& test, QuantParams output) {
  declare_only_output(test,
                      {test.outputs.empty() ? kI8 : test.outputs[0].type, quantization_of(output)});
}
inline void set_activation(Case& test, std::string_view name) {
  test.attributes.set("activation", std::string(name));
}

// Like a real model's, with the zero point often at an end.
QuantParams model_like(Random& random);
// A real bound lies well inside i8. Now and then it is at a tie of the division.
QuantParams output_for(Random& random, std::string_view activation);
std::string_view any_clamp(Random& random);

void fill(Random& random, Tensor& x, std::int64_t low, std::int64_t high = INT8_MAX);
// These two take the range of the type, or that of i8 if it is wider.
void fill(Random& random, Tensor& x);
void fill_with_ends(Random& random, Tensor& x);
// Like real scales, for each index of an axis that has several. The shape has such an axis.
Quantization per_axis(Random& random, const Shape& shape);

Tensor random_i8(Random& random, Shape shape, QuantParams own);

using Make = std::function<Case(Draw& draw)>;
Family i8_family(std::string_view name, std::string_view catches, Make make, std::size_t standard,
                 std::size_t smoke = 1);

std::function<void(Case&)> with_attribute(std::string_view name, AttributeValue value);

// For an op with an activation: XNNPACK refuses an output range of one value.
Predicate meeting_bounds();

}  // namespace assay::int8
