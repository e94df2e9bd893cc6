#include "oracle/formulas/convolution.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "oracle/formulas/by_eigen.h"

namespace assay::opinion {
namespace {

// Patches repeat each lane of x many times, so only about this many are held at once.
constexpr std::int64_t kPatchLanes = 1 << 16;
constexpr std::int64_t kPadding = -1;

// For each tap of the outputs from `first` to `end`, the pixel of x that it reads.
Integers tapped_pixels(const Window& window, std::int64_t first, std::int64_t end) {
  const auto& [down, across] = window;
  Integers pixels;
  for (std::int64_t output = first; output < end; ++output) {
    const std::int64_t line = output / across.outputs();
    const std::int64_t image = line / down.outputs();
    const std::int64_t top = down.start(line % down.outputs());
    const std::int64_t left = across.start(output % across.outputs());
    for (std::int64_t h = top; h < top + down.reach(); h += down.dilation) {
      for (std::int64_t w = left; w < left + across.reach(); w += across.dilation) {
        const bool is_inside = h >= 0 && h < down.input && w >= 0 && w < across.input;
        pixels.push_back(is_inside ? (image * down.input + h) * across.input + w : kPadding);
      }
    }
  }
  return pixels;
}

// Raw lanes of `depth` channels from `first_channel` on, padded with the zero point.
std::vector<std::int8_t> patches_of(const Operand& x, const Integers& pixels,
                                    std::int64_t first_channel, std::int64_t depth) {
  std::vector<std::int8_t> patches(pixels.size() * depth,
                                   static_cast<std::int8_t>(zero_point_of(x)));
  const std::int8_t* lanes = lanes_of<std::int8_t>(x).data();
  std::int8_t* tap = patches.data();
  for (const std::int64_t pixel : pixels) {
    if (pixel != kPadding) std::copy_n(lanes + pixel * x.shape[3] + first_channel, depth, tap);
    tap += depth;
  }
  return patches;
}

}  // namespace

Opinion convolve(const Weighted& layer, const Window& window, std::span<const std::int8_t> filters,
                 std::int64_t channels, std::int64_t groups) {
  const Operand& x = layer.x;
  const Shape shape = window.result_shape(x.shape[0], channels);
  if (const Refusal refusal = check_size(shape)) return *refusal;
  Integers sums(lane_count(shape));

  const std::int64_t outputs = std::ssize(sums) / channels;
  const std::int64_t depth = x.shape[3] / groups;
  const std::int64_t width = channels / groups;
  const std::int64_t patch = std::ssize(filters) / channels;
  const std::int64_t step = 1 + kPatchLanes / patch;
  for (std::int64_t first = 0; first < outputs; first += step) {
    const Integers pixels = tapped_pixels(window, first, std::min(first + step, outputs));
    for (std::int64_t group = 0; group < groups; ++group) {
      multiply(patches_of(x, pixels, group * depth, depth), zero_point_of(x),
               filters.subspan(group * width * patch, width * patch), patch,
               {&sums[first * channels + group * width], channels});
    }
  }
  return layer.finish({shape, std::move(sums)}, layer.ratios());
}

}  // namespace assay::opinion
