// The two kinds of model file, which differ in little but these marks.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace assay {

struct ModelFormat {
  std::string_view name;  // also the file's extension
  const char* identifier;
  std::uint32_t version;
};

inline constexpr ModelFormat kTflite{"tflite", "TFL3", 3};
inline constexpr ModelFormat kCircle{"circle", "CIR0", 0};
inline constexpr std::array kModelFormats{kTflite, kCircle};

}  // namespace assay
