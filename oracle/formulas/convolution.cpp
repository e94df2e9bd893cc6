#include "oracle/formulas/convolution.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "oracle/formulas/by_eigen.h"
#include "oracle/formulas/floats.h"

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
template <typename T>
std::vector<T> patches_of(const Operand& x, const Integers& pixels, std::int64_t first_channel,
                          std::int64_t depth) {
  std::vector<T> patches(pixels.size() * depth,
                         static_cast<T>(x.type == "f32" ? 0 : zero_point_of(x)));
  const T* lanes = lanes_of<T>(x).data();
  T* tap = patches.data();
  for (const std::int64_t pixel : pixels) {
    if (pixel != kPadding) std::copy_n(lanes + pixel * x.shape[3] + first_channel, depth, tap);
    tap += depth;
  }
  return patches;
}

// The zero point of w comes in through each patch's sum.
void take_off_the_weight_offset(const Weighted& layer, std::span<const std::int8_t> patches,
                                std::int64_t patch, Columns sums, std::int64_t width) {
  Integers totals(patches.size() / patch);
  multiply(patches, zero_point_of(layer.x), std::vector<std::int8_t>(patch, 1), patch,
           {totals.data(), 1});
  for (std::int64_t row = 0; row < std::ssize(totals); ++row) {
    for (std::int64_t& sum : std::span(sums.first + row * sums.row_stride, width))
      sum -= zero_point_of(layer.w) * totals[row];
  }
}

// Calls multiply(patches, the filters of their group, their first sum) for all outputs and groups.
template <typename Sum, typename T>
std::vector<Sum> sums_over_patches(const Operand& x, const Window& window,
                                   std::span<const T> filters, std::int64_t channels,
                                   std::int64_t groups, auto multiply) {
  std::vector<Sum> sums(lane_count(window.result_shape(x.shape[0], channels)));
  const std::int64_t outputs = std::ssize(sums) / channels;
  const std::int64_t depth = x.shape[3] / groups;
  const std::int64_t width = channels / groups;
  const std::int64_t patch = std::ssize(filters) / channels;
  const std::int64_t step = 1 + kPatchLanes / patch;
  for (std::int64_t first = 0; first < outputs; first += step) {
    const Integers pixels = tapped_pixels(window, first, std::min(first + step, outputs));
    for (std::int64_t group = 0; group < groups; ++group) {
      multiply(patches_of<T>(x, pixels, group * depth, depth),
               filters.subspan(group * width * patch, width * patch),
               &sums[first * channels + group * width]);
    }
  }
  return sums;
}

Integers integer_sums(const Weighted& layer, const Window& window,
                      std::span<const std::int8_t> filters, std::int64_t channels,
                      std::int64_t groups) {
  const std::int64_t patch = std::ssize(filters) / channels;
  return sums_over_patches<std::int64_t>(
      layer.x, window, filters, channels, groups,
      [&](std::span<const std::int8_t> patches, std::span<const std::int8_t> own,
          std::int64_t* first) {
        multiply(patches, zero_point_of(layer.x), own, patch, {first, channels});
        if (layer.is_unsigned())
          take_off_the_weight_offset(layer, patches, patch, {first, channels}, channels / groups);
      });
}

}  // namespace

Opinion convolve(const Weighted& layer, const Window& window, std::span<const std::int8_t> filters,
                 std::int64_t channels, std::int64_t groups) {
  const Shape shape = window.result_shape(layer.x.shape[0], channels);
  if (const Refusal refusal = check_size(shape)) return *refusal;
  return layer.finish({shape, integer_sums(layer, window, filters, channels, groups)},
                      layer.ratios());
}

Opinion convolve(const Weighted& layer, const Window& window, std::span<const float> filters,
                 std::int64_t channels, std::int64_t groups) {
  const Shape shape = window.result_shape(layer.x.shape[0], channels);
  if (const Refusal refusal = check_finite({&layer.x, &layer.w, layer.bias})) return *refusal;
  if (const Refusal refusal = check_size(shape)) return *refusal;
  std::vector<float> sums = sums_over_patches<float>(
      layer.x, window, filters, channels, groups,
      [&](std::span<const float> patches, std::span<const float> own, float* first) {
        multiply(patches, own, std::ssize(filters) / channels, first, channels);
      });
  return finish_floats(shape, std::move(sums), layer.bias, layer.attributes.text("activation"));
}

Opinion convolve_hybrid(const Weighted& layer, const Window& window, std::int64_t groups) {
  const Shape shape = window.result_shape(layer.x.shape[0], layer.w.shape[0]);
  if (const Refusal refusal = check_finite({&layer.x, layer.bias})) return *refusal;
  if (groups != 1 || layer.w.scales.size() != 1)
    return undefined("it has groups, or several scales");
  if (std::ranges::min(layer.weights()) == INT8_MIN) return undefined("a weight is -128");
  if (const Refusal refusal = check_size(shape)) return *refusal;
  std::vector<std::int8_t> levels;
  std::vector<float> scales;
  const auto all = lanes_of<float>(layer.x);
  for (std::int64_t image = 0; image < shape[0]; ++image) {
    const auto own = all.subspan(image * (all.size() / shape[0]), all.size() / shape[0]);
    float range = 0;
    for (const float lane : own) range = std::max(range, std::abs(lane));
    if (range > 0 && range < 0x1p-100f) return undefined("an image is too close to 0");
    scales.push_back((range == 0 ? 1 : range / 127) * scale_of(layer.w));
    for (const float lane : own)
      levels.push_back(
          static_cast<std::int8_t>(range == 0 ? 0 : std::lround(lane * (127 / range))));
  }
  const Operand x{"i8", 1, layer.x.shape, {1}, {0}, levels.data()};
  const Integers sums = integer_sums({layer.attributes, x, layer.w, nullptr, x}, window,
                                     layer.weights(), shape[3], 1);
  std::vector<float> scaled(sums.size());
  for (std::size_t i = 0; i < sums.size(); ++i)
    scaled[i] = 0 + static_cast<float>(sums[i]) * scales[i / (sums.size() / shape[0])];
  return finish_floats(shape, std::move(scaled), layer.bias, layer.attributes.text("activation"));
}

}  // namespace assay::opinion
