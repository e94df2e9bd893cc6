// Cases as the operators of a model, for a whole runtime to load.
#pragma once

#include <span>
#include <string>

#include "reference/core/case.h"
#include "reference/model/model_format.h"

namespace assay {

bool fits_a_model(const Case& any, const ModelFormat& format = kTflite);

// Whether the caller sets it. A file cannot tell an empty constant from a variable.
inline bool is_model_input(const std::optional<Tensor>& input) {
  return input && (!input->constant || input->size() == 0);
}

// Of a case that fits: a model with one operator, or the file that a case of tfl.model holds. The
// outputs of an invalid case get the shape of its first input.
// A state is one tensor, which the operator overwrites. It is also an input and an output of the
// graph, so that a caller sets and reads it like any other.
std::string write_model(const Golden& golden, const ModelFormat& format);

// A case among others. Tensors with the same label are one.
struct WiredLayer {
  Case test;                           // it declares each output, with its shape
  std::vector<std::int32_t> operands;  // a label for each input
  std::vector<std::int32_t> results;   // and for each output. That of a state is its input's
};

struct WrittenModel {
  std::string file;
  std::vector<Tensor> inputs;  // those that no earlier layer gives, as the cases hold them
};

// The model's outputs are the results that no later layer reads, the states, and those in `kept`.
WrittenModel write_layers(std::span<const WiredLayer> layers, const ModelFormat& format,
                          std::span<const std::int32_t> kept = {});

}  // namespace assay
