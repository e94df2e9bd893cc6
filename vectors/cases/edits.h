// Changes to tensors and cases, for shrinking and mutating. They keep the tensor storable: where
// the rank changes, one with a scale for each index of an axis is left with its first.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "reference/core/case.h"

namespace assay {

// In lanes. Past it, a case is not worth a copy for each small change.
inline constexpr std::size_t kSmallCase = 1024;

// `count` indices of an axis from `first` on, going round and round. An empty axis gives zeros.
Tensor window(const Tensor& x, std::size_t axis, std::int64_t first, std::int64_t count);
// The shape has as many lanes.
Tensor reshaped(const Tensor& x, Shape shape);
Tensor as_one_row(const Tensor& x);
// The axis has extent 1.
Tensor squeezed(const Tensor& x, std::size_t axis);

// Rising: 1, then half, three quarters, and so on up to all but one.
std::vector<std::int64_t> shorter_extents(std::int64_t extent);

// Of the inputs and then the outputs, where they have one scale.
std::vector<Quantization*> quantizations_of(Case& test);

void declare_only_output(Case& test, OutputDeclaration output);

// For a case whose inputs or attributes have changed, so that its outputs may have other shapes.
void forget_output_shapes(Case& test);

// It does nothing if the op has no such attribute.
void set_if_any(Case& test, std::string_view attribute, AttributeValue value);

// Of its two inputs, b is constant for choice 0, a for 1, and both for 2.
Case with_constants(Case test, std::size_t choice);

}  // namespace assay
