#include "conformance/backends/simd/routines/filter/wide.h"

#include <algorithm>
#include <cstdlib>

namespace assay::simd {
namespace {

struct WideLayer {
  // x is at the image and at the first channel that counts, and w at the output channel.
  std::int64_t sum(const std::int8_t* x, const std::int8_t* w, std::ptrdiff_t row,
                   std::ptrdiff_t column) const {
    const auto& [batch, rows, columns, channels] = window;
    std::int64_t total = 0;
    for (std::ptrdiff_t tap = 0; tap < rows.taps * columns.taps; ++tap) {
      const std::ptrdiff_t i =
          row * rows.stride - rows.padding + tap / columns.taps * rows.dilation;
      const std::ptrdiff_t j =
          column * columns.stride - columns.padding + tap % columns.taps * columns.dilation;
      if (i < 0 || i >= rows.size || j < 0 || j >= columns.size) continue;
      for (std::ptrdiff_t k = 0; k < steps.inputs; ++k)
        total += std::int64_t{x[(i * columns.size + j) * channels + k] - filter.x_zero} *
                 (w[tap * steps.tap + k] - filter.w_zero);
    }
    return total;
  }

  void operator()(const adapter::Buffers& at) const {
    const auto& [batch, rows, columns, channels] = window;
    const std::ptrdiff_t outputs = std::ssize(filter.multipliers);
    const std::ptrdiff_t in_a_group = outputs / (channels / steps.inputs);
    auto* y = static_cast<std::int8_t*>(at.y);
    for (std::ptrdiff_t pixel = 0; pixel < batch * rows.outputs * columns.outputs; ++pixel) {
      const std::ptrdiff_t line = pixel / columns.outputs;
      const std::int8_t* x = static_cast<const std::int8_t*>(at.a) +
                             line / rows.outputs * rows.size * columns.size * channels;
      for (std::ptrdiff_t c = 0; c < outputs; ++c) {
        const std::int64_t total =
            (filter.bias ? filter.bias[c] : 0) + sum(x + c / in_a_group * steps.inputs,
                                                     filter.weights + c * steps.channel,
                                                     line % rows.outputs, pixel % columns.outputs);
        *y++ = static_cast<std::int8_t>(
            std::clamp<std::int64_t>(rescale_wide(total, filter.multipliers[c]) + filter.range.zero,
                                     filter.range.low, filter.range.high));
      }
    }
  }

  adapter::Window window;
  Filter filter;
  WeightSteps steps;
};

}  // namespace

bool suits_vectors(const adapter::Window& window, const Filter& filter, WeightSteps steps) {
  for (const adapter::Axis& axis : {window.rows, window.columns}) {
    if (std::max(axis.stride, axis.dilation) > INT16_MAX) return false;
  }
  for (std::ptrdiff_t c = 0; c < std::ssize(filter.multipliers); ++c) {
    std::int64_t weights = 0;
    for (std::ptrdiff_t tap = 0; tap < window.rows.taps * window.columns.taps; ++tap) {
      for (std::ptrdiff_t k = 0; k < steps.inputs; ++k)
        weights +=
            std::abs(filter.weights[c * steps.channel + tap * steps.tap + k] - filter.w_zero);
    }
    const std::int64_t bias = filter.bias ? filter.bias[c] : 0;
    if ((255 * weights + std::abs(bias)) << filter.multipliers[c].left_shift() > INT32_MAX - 128)
      return false;
  }
  return true;
}

adapter::Kernel wide_kernel(const adapter::Window& window, const Filter& filter,
                            WeightSteps steps) {
  return WideLayer{window, filter, steps};
}

}  // namespace assay::simd
