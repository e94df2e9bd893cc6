// The library's operators, apart from the API of any one release. Each folder api_YEAR implements
// this, and the build takes the one that compiles. Each throws adapter::Rejection if the library
// refuses.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "conformance/backends/adapter/operator.h"
#include "conformance/backends/adapter/window.h"

namespace assay::xnnpack {

// False if the processor lacks what the library needs.
bool initialize();

// How many bytes it may read past the end of a buffer.
std::size_t over_read();

struct Scale {
  float step = 1;
  std::int32_t zero = 0;
};

// An activation's, as real numbers.
struct Bounds {
  // As XNNPACK's own graph API does before it makes an operator.
  template <typename Lane>
  static Lane quantized(float real, Scale y) {
    using Limits = std::numeric_limits<Lane>;
    const float steps = real / y.step + static_cast<float>(y.zero);
    return static_cast<Lane>(std::lrint(std::clamp<float>(steps, Limits::min(), Limits::max())));
  }

  float low = -std::numeric_limits<float>::infinity();
  float high = std::numeric_limits<float>::infinity();
};

struct Binary {
  enum class Kind { add_i8, multiply_i8, subtract_i8, subtract_ui8, subtract_f32 };
  struct Operand {
    std::vector<std::size_t> shape;
    Scale scale = {};
  };

  Kind kind;
  Operand a;
  Operand b;
  std::size_t results;
  Scale y = {};
  Bounds bounds = {};
};

struct WeightedSum {
  Scale x;
  std::span<const float> weight_scales;
  const std::int8_t* weights;
  const std::int32_t* bias;  // or null
  std::size_t outputs;       // channels
  Scale y;
  Bounds bounds;
};

struct Image {
  adapter::Window window;
  bool pads_to_same;
};

struct Groups {
  std::uint32_t count;
  bool is_depthwise;
};

adapter::Kernel binary_kernel(const Binary& binary);
adapter::Kernel convolution_kernel(const WeightedSum& sum, const Image& image, Groups groups);
adapter::Kernel fully_connected_kernel(const WeightedSum& sum, std::size_t rows, std::size_t depth);
adapter::Kernel max_pool_kernel(const Image& image, Scale x, Bounds bounds);
adapter::Kernel quantize_kernel(std::size_t count, Scale y);
adapter::Kernel dequantize_kernel(std::size_t count, Scale x);

}  // namespace assay::xnnpack
