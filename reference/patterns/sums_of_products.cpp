// The one loop in which the reference spends the time of a real model.
#include <algorithm>
#include <cstdlib>

#include "reference/patterns/contraction.h"

namespace assay::frame {
namespace {

struct Factors {
  std::vector<std::int16_t> values;
  std::int64_t greatest_size = 0;
};

Factors with_offset(const Tensor& x, std::int64_t offset) {
  Factors all{std::vector<std::int16_t>(x.size())};
  const auto fill = [&](auto element) {
    for (std::size_t lane = 0; lane < all.values.size(); ++lane)
      all.values[lane] = static_cast<std::int16_t>(element(lane) + offset);
  };
  if (x.type() == kI8) {
    fill([bytes = x.bytes().data()](std::size_t lane) {
      return static_cast<std::int8_t>(bytes[lane]);
    });
  } else {
    fill([&](std::size_t lane) { return x.integer(lane); });
  }
  all.greatest_size =
      std::max(std::abs(x.type().min() + offset), std::abs(x.type().max() + offset));
  return all;
}

// The loops below are over blocks of a fixed size, which compilers turn into vector code at -O2.
constexpr std::int64_t kBlock = 8;

template <typename Sum>
Sum dot(const std::int16_t* x, const std::int16_t* w, std::int64_t count) {
  Sum sum = 0;
  const std::int64_t in_blocks = count & -kBlock;
  for (std::int64_t i = 0; i < in_blocks; ++i) sum += x[i] * w[i];
  for (std::int64_t i = in_blocks; i < count; ++i) sum += x[i] * w[i];
  return sum;
}

template <typename Sum>
void add_products(Sum* __restrict sums, const std::int16_t* x, const std::int16_t* w,
                  std::int64_t count) {
  const std::int64_t in_blocks = count & -kBlock;
  for (std::int64_t i = 0; i < in_blocks; ++i) sums[i] += x[i] * w[i];
  for (std::int64_t i = in_blocks; i < count; ++i) sums[i] += x[i] * w[i];
}

// The sums of one pixel of the result, from one image of x.
template <typename Sum>
class PixelSums {
 public:
  PixelSums(const Layer& layer, const std::int16_t* w)
      : layer_(layer), w_(w), per_group_(layer.output_channels / layer.groups()) {}

  void compute(const std::int16_t* image, const std::vector<Tap>& taps, std::int64_t* out) {
    if (layer_.channel_axis == 0) return along_depth(image, taps, out);
    sums_.assign(layer_.output_channels, 0);
    for (const auto& [tap, pixel] : taps) {
      const std::int16_t* x = image + pixel * layer_.input_channels;
      if (per_group_ > 1) {
        patch_.resize(layer_.output_channels);
        for (std::int64_t c = 0; c < layer_.output_channels; ++c) patch_[c] = x[c / per_group_];
        x = patch_.data();
      }
      add_products(sums_.data(), x, w_ + layer_.weight_lane(tap, 0), layer_.output_channels);
    }
    std::ranges::copy(sums_, out);
  }

 private:
  // The window's elements are first laid out as a channel's weights are, with 0 outside x.
  void along_depth(const std::int16_t* image, const std::vector<Tap>& taps, std::int64_t* out) {
    if (taps.empty()) return;
    const std::int64_t first = taps.front().tap;
    const std::int64_t length = (taps.back().tap - first + 1) * layer_.depth;
    for (std::int64_t group = 0, channel = 0; channel < layer_.output_channels; ++group) {
      patch_.assign(length, 0);
      for (const auto& [tap, pixel] : taps) {
        std::copy_n(image + pixel * layer_.input_channels + group * layer_.depth, layer_.depth,
                    &patch_[(tap - first) * layer_.depth]);
      }
      const std::int64_t pitch = layer_.taps() * layer_.depth;
      const std::int16_t* w = w_ + layer_.weight_lane(first, channel);
      for (std::int64_t i = 0; i < per_group_; ++i)
        out[channel++] = dot<Sum>(patch_.data(), w + i * pitch, length);
    }
  }

  const Layer& layer_;
  const std::int16_t* w_;
  std::int64_t per_group_;
  std::vector<std::int16_t> patch_;
  std::vector<Sum> sums_;
};

template <typename Sum>
Integers all_sums(const Layer& layer, const Factors& x, const Factors& w) {
  Integers all(element_count(layer.result));
  if (all.empty()) return all;
  const Shape images = layer.images();
  PixelSums<Sum> sums(layer, w.values.data());
  std::vector<Tap> taps;
  for_each_index({images[0], images[1], images[2]}, [&](std::size_t pixel, const Index& at) {
    layer.window.list_taps(at[1], at[2], taps);
    sums.compute(x.values.data() + at[0] * layer.pixels() * layer.input_channels, taps,
                 &all[pixel * layer.output_channels]);
  });
  return all;
}

}  // namespace

Integers sums_of_products(const Layer& layer, const Tensor& x, std::int64_t x_offset,
                          const Tensor& w, std::int64_t w_offset) {
  const Factors inputs = with_offset(x, x_offset);
  const Factors weights = with_offset(w, w_offset);
  const bool is_narrow =
      inputs.greatest_size * weights.greatest_size <= INT32_MAX / (layer.taps() * layer.depth);
  return (is_narrow ? all_sums<std::int32_t> : all_sums<std::int64_t>)(layer, inputs, weights);
}

}  // namespace assay::frame
