// How an op is written in a model file of TFLite or Circle. Names and numbers are the schema's.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "reference/core/case.h"

namespace assay::frame {

// A field of a table of options. A word is stored as its position among the attribute's choices.
struct Option {
  std::string_view attribute;   // empty for a byte that is 0 in the op as we know it
  std::string_view field = {};  // where the schema has another name for it
  bool defaults_to_one = false;
  bool is_retired = false;  // nothing reads it, or only a variant that we lack
};

struct Builtin {
  std::string_view name;
  int code;
  std::string_view options_table = {};
  int options_type = 0;
  std::vector<Option> options = {};  // in the order of the fields

  // The version that TFLite's converter gives it, by which a runtime that is too old refuses it.
  // The case is as the file has it: with its outputs, and no absent input at the end. It may be
  // invalid, but has its data and a first input. Null is always 1.
  int (*version)(const Case& written) = nullptr;

  // Adds what a runtime checks, and a case need not say.
  void (*complete)(Case& any) = nullptr;

  // Attributes that a model holds as constant i32 tensors, after the case's own inputs.
  std::vector<std::string_view> constant_inputs = {};

  // Where the operator has another order, or inputs for variants that we lack: the place of each of
  // the op's own among them all, and how many there are at the least.
  std::vector<std::size_t> places = {};
  std::size_t all_inputs = 0;
  // The tensors that the operator lists as its intermediates. They only carry scales.
  std::vector<OutputDeclaration> (*intermediates)(const Case& written) = nullptr;
};

inline constexpr Option kActivationOption{"activation", "fused_activation_function"};
inline constexpr Option kRetiredOption{.attribute = "", .is_retired = true};

// An attribute that names one of the schema's types, of which these are the first.
inline AttributeSpec type_attribute(std::string_view name, std::string usual) {
  return {name,
          AttributeKind::text,
          std::move(usual),
          {"FLOAT32", "FLOAT16", "INT32", "UINT8", "INT64"}};
}

// The version of many ops, for Builtin::version.
template <int of_i16 = 3>
int version_by_type(const Case& written) {
  if (written.data()->type() == kI16) return of_i16;
  return written.data()->type() == kI8 ? 2 : 1;
}

// Whether x, the weights and the output have these types.
inline bool has_types(const Case& written, ElementType x, ElementType w, ElementType y) {
  const Tensor* weights = written.input(1);
  return written.inputs[0]->type() == x && weights && weights->type() == w &&
         written.outputs[0].type == y;
}

// For an op on a and b.
inline bool broadcasts_above_rank_4(const Case& written) {
  const Tensor& a = *written.inputs[0];
  const Tensor* b = written.input(1);
  return b && a.shape() != b->shape() && std::max(a.rank(), b->rank()) > 4;
}

// Whether there is a scale for each index of this axis.
inline bool has_scales_along(const Tensor& tensor, std::size_t axis) {
  return tensor.quantization && axis < tensor.rank() &&
         std::ssize(tensor.quantization->scales) == tensor.shape()[axis];
}

}  // namespace assay::frame
