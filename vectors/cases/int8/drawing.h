// Ingredients of the int8 ops' cases.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "vectors/cases/int8_steps.h"
#include "vectors/cases/op_generators.h"

namespace assay::int8 {

inline constexpr std::array<std::string_view, 4> kClamps{"NONE", "RELU", "RELU6", "RELU_N1_TO_1"};

inline Quantization quantization_of(QuantParams own) {
  return Quantization::per_tensor(own.scale, own.zero_point);
}
inline void set_output(Case& test, QuantParams output) {
  test.outputs = {{kI8, quantization_of(output)}};
}
inline void set_activation(Case& test, std::string_view name) {
  test.attributes.set("activation", std::string(name));
}

// Like a real model's, with the zero point often at an end.
QuantParams model_like(Random& random);
// A real bound lies well inside i8. Now and then it is at a tie of the division.
QuantParams output_for(Random& random, std::string_view activation);
std::string_view any_clamp(Random& random);

void fill(Random& random, Tensor& x, std::int64_t low = INT8_MIN, std::int64_t high = INT8_MAX);
void fill_with_ends(Random& random, Tensor& x);
// Like real scales, for each index of an axis that has several. The shape has such an axis.
Quantization per_axis(Random& random, const Shape& shape);

Tensor random_i8(Random& random, Shape shape, QuantParams own);
Tensor every_i8(Shape shape, QuantParams own);
// A row of ordinary length, or a small tensor of rank up to 5.
Shape ordinary_shape(Random& random);

using Make = std::function<Case(Draw& draw)>;
Family i8_family(std::string_view name, std::string_view catches, Make make, std::size_t standard,
                 std::size_t smoke = 1);

// A change that makes a valid case break one rule.
using Spoiler = std::function<void(Case& test)>;
Spoiler with_attribute(std::string_view name, AttributeValue value);
// With lanes of 0.
Spoiler with_shape(std::size_t input, Shape shape);
inline void without_a_scale(Case& test) { test.inputs[0]->quantization.reset(); }
inline void with_one_input(Case& test) { test.inputs.resize(1); }
void with_an_overflowing_bound(Case& test);

// Adds bad-rules and undefined. Each begins with a spoiler that every op has: one input too many,
// and an output of another type.
void add_domain_families(Families& families, const Make& valid, std::vector<Spoiler> constraints,
                         std::vector<Spoiler> domain);

// For an op with an activation: XNNPACK refuses an output range of one value.
Predicate meeting_bounds();

// Mostly from the first family, and else from any, with a number of its own.
Case from_any_family(Random& random, const OpDescriptor& op);

template <const OpDescriptor& (*descriptor)()>
Case arbitrary_of(Random& random) {
  return from_any_family(random, descriptor());
}

}  // namespace assay::int8
