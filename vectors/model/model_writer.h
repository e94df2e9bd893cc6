// A case as a model with one operator, for a whole runtime to load.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "reference/core/case.h"

namespace assay {

struct ModelFormat {
  std::string_view name;  // also the file's extension
  const char* identifier;
  std::uint32_t version;
};

inline constexpr ModelFormat kTflite{"tflite", "TFL3", 3};
inline constexpr ModelFormat kCircle{"circle", "CIR0", 0};
inline constexpr std::array kModelFormats{kTflite, kCircle};

bool fits_a_model(const Case& any);

// Whether the caller sets it. A file cannot tell an empty constant from a variable.
inline bool is_model_input(const std::optional<Tensor>& input) {
  return input && (!input->constant || input->size() == 0);
}

// Of a case that fits. The outputs of an invalid one get the shape of its first input.
// A state is one tensor, which the operator overwrites. It is also an input and an output of the
// graph, so that a caller sets and reads it like any other.
std::string write_model(const Golden& golden, const ModelFormat& format);

}  // namespace assay
