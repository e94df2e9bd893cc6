// The adapters that come with assay, for libraries that users bring.
#pragma once

#include <array>
#include <filesystem>
#include <string_view>
#include <vector>

namespace assay {

struct Adapter {
  // With its headers.
  std::vector<std::filesystem::path> files() const;

  std::string_view name;
  std::string_view summary;
  std::string_view folder;  // under adapters/
  std::string_view prefix;  // of the library's symbols
  std::string_view flags = {};
};

inline constexpr std::array kAdapters{
    Adapter{"cmsis-nn", "CMSIS-NN: each integer and f32 function that a TFLite op can test",
            "cmsis_nn", "arm_"},
    Adapter{"esp-nn", "esp-nn: each function, in plain C and as the build chooses it", "esp_nn",
            "esp_nn_"},
    Adapter{"tflite-micro", "a port of TFLite Micro: every op, through its interpreter",
            "tflite_micro", "_ZN6tflite16MicroInterpreter",
            "-fno-rtti -fno-exceptions -fno-threadsafe-statics"},
};

}  // namespace assay
