// How an op is written in a model file of TFLite or Circle.
#pragma once

#include <string_view>
#include <vector>

#include "reference/core/case.h"

namespace assay {

struct BuiltinOperator {
  int code;
  int options_type;  // 0 for none
  // The attributes in its table of options, in the order of the fields. A word is stored as its
  // position among the attribute's choices. An empty name is a byte that is 0 for the op as we
  // know it.
  std::vector<std::string_view> options;
  // Lists of integers that are constant i32 tensors, after the case's own inputs.
  std::vector<std::string_view> constant_inputs = {};
  // A field that a file leaves out is zero, but for these, which are then 1.
  std::vector<std::string_view> default_to_one = {};
  // Adds what a runtime checks, and a case need not say.
  void (*complete)(Case& any) = nullptr;
  // The version that TFLite's converter gives it, by which a runtime that is too old refuses it.
  // The case is as the file has it: with its output, and no absent input at the end. It may be
  // invalid, but has a first input. Null is always 1.
  int (*version)(const Case& written) = nullptr;
};

// Null if it is absent.
inline const Tensor* input_at(const Case& any, std::size_t position) {
  return position < any.inputs.size() && any.inputs[position] ? &*any.inputs[position] : nullptr;
}

// Whether x, the weights and the output have these types.
inline bool has_types(const Case& written, ElementType x, ElementType w, ElementType y) {
  const Tensor* weights = input_at(written, 1);
  return written.inputs[0]->type() == x && weights && weights->type() == w &&
         written.outputs[0].type == y;
}

// Whether there is a scale for each index of this axis.
inline bool has_scales_along(const Tensor& tensor, std::size_t axis) {
  return tensor.quantization && axis < tensor.rank() &&
         std::ssize(tensor.quantization->scales) == tensor.shape()[axis];
}

}  // namespace assay
