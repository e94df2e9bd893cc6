// The one loop in which the reference spends the time of a real model.

#include <algorithm>
#include <array>
#include <cstdlib>

#include "reference/lane/hot_loop.h"
#include "reference/patterns/contraction.h"

namespace assay::frame {
namespace {

using Factors = std::vector<std::int16_t>;

// `sign` is the bit that makes a byte negative, if any does.
ASSAY_HOT_LOOP void add_offset(std::span<const std::uint8_t> x, int sign, std::int64_t offset,
                               std::int16_t* __restrict out) {
  for (std::size_t i = 0; i < x.size(); ++i)
    out[i] = static_cast<std::int16_t>((x[i] ^ sign) - sign + offset);
}

Factors with_offset(const Tensor& x, std::int64_t offset) {
  Factors all(x.size());
  const bool has_bytes = x.type().width() == 8;
  if (has_bytes) add_offset(x.bytes(), x.type().is_signed() ? 0x80 : 0, offset, all.data());
  for (std::size_t lane = 0; !has_bytes && lane < all.size(); ++lane)
    all[lane] = static_cast<std::int16_t>(x.integer(lane) + offset);
  return all;
}

std::int64_t greatest_size(ElementType type, std::int64_t offset) {
  return std::max(std::abs(type.min() + offset), std::abs(type.max() + offset));
}

constexpr std::int64_t kBlock = 16;

// The sums of one pixel of the result after another.
template <typename Sum>
class PixelSums {
 public:
  PixelSums(const Layer& layer, Factors x, Factors w)
      : layer_(layer),
        images_(layer.images()),
        x_(std::move(x)),
        w_(std::move(w)),
        per_group_(layer.output_channels / layer.groups()),
        pitch_(layer.taps() * layer.depth) {
    // A short sum does not fill a vector, so its loop runs across the channels.
    if (layer.channel_axis != 0 || layer.groups() > 1 || pitch_ >= 4 * kBlock) return;
    across_.resize((per_group_ + kBlock - 1) / kBlock * pitch_);
    for (std::int64_t c = 0; c < per_group_; ++c) {
      for (std::int64_t i = 0; i < pitch_; ++i)
        across_[c / kBlock * pitch_ + i][c % kBlock] = w_[c * pitch_ + i];
    }
  }

  void fill(std::size_t first, std::span<std::int64_t> out) {
    const auto channels = static_cast<std::size_t>(layer_.output_channels);
    std::size_t channel = first % channels;
    for (std::size_t pixel = first / channels; !out.empty(); ++pixel, channel = 0) {
      if (std::exchange(pixel_, pixel) != pixel) compute();
      const std::size_t count = std::min(out.size(), channels - channel);
      std::copy_n(&sums_[channel], count, out.begin());
      out = out.subspan(count);
    }
  }

 private:
  using Block = std::array<Sum, kBlock>;

  void compute() {
    const auto row = static_cast<std::int64_t>(pixel_) / images_[2];
    layer_.window.list_taps(row % images_[1], static_cast<std::int64_t>(pixel_) % images_[2],
                            taps_);
    const std::int16_t* image =
        x_.data() + row / images_[1] * layer_.pixels() * layer_.input_channels;
    sums_.assign(layer_.output_channels + kBlock, 0);
    if (layer_.channel_axis != 0) return each_channel_alone(image);
    if (!across_.empty()) return across_channels(image);
    if (!taps_.empty()) along_depth(image);
  }

  void each_channel_alone(const std::int16_t* image) {
    const std::int64_t channels = layer_.output_channels;
    for (const auto& [tap, pixel] : taps_) {
      const std::int16_t* x = image + pixel * layer_.input_channels;
      if (per_group_ > 1) {
        patch_.resize(channels);
        for (std::int64_t c = 0; c < channels; ++c) patch_[c] = x[c / per_group_];
        x = patch_.data();
      }
      const std::int16_t* w = &w_[layer_.weight_lane(tap, 0)];
      Sum* sums = sums_.data();
      for (std::int64_t c = 0; c < channels; ++c) sums[c] += x[c] * w[c];
    }
  }

  void across_channels(const std::int16_t* image) {
    const std::int64_t depth = layer_.depth;
    for (std::int64_t c = 0; c < per_group_; c += kBlock) {
      Block sums{};
      for (const auto& [tap, pixel] : taps_) {
        const std::int16_t* x = image + pixel * depth;
        const Block* w = &across_[c / kBlock * pitch_ + tap * depth];
        for (std::int64_t i = 0; i < depth; ++i) {
          for (std::int64_t j = 0; j < kBlock; ++j) sums[j] += x[i] * w[i][j];
        }
      }
      std::ranges::copy(sums, &sums_[c]);
    }
  }

  // The window's elements are first laid out as a channel's weights are, with 0 outside x.
  void along_depth(const std::int16_t* image) {
    const std::int64_t first = taps_.front().tap;
    const std::int64_t length = (taps_.back().tap - first + 1) * layer_.depth;
    for (std::int64_t group = 0, channel = 0; channel < layer_.output_channels; ++group) {
      patch_.assign(length, 0);
      for (const auto& [tap, pixel] : taps_) {
        std::copy_n(image + pixel * layer_.input_channels + group * layer_.depth, layer_.depth,
                    &patch_[(tap - first) * layer_.depth]);
      }
      for (const std::int64_t end = channel + per_group_; channel < end; ++channel) {
        const std::int16_t* x = patch_.data();
        const std::int16_t* w = &w_[channel * pitch_ + first * layer_.depth];
        Sum sum = 0;
        for (std::int64_t i = 0; i < length; ++i) sum += x[i] * w[i];
        sums_[channel] = sum;
      }
    }
  }

  const Layer& layer_;
  Shape images_;
  Factors x_;
  Factors w_;
  std::int64_t per_group_;
  std::int64_t pitch_;         // the weights of one channel
  std::vector<Block> across_;  // each weight of kBlock neighbouring channels
  std::size_t pixel_ = SIZE_MAX;
  std::vector<Tap> taps_;
  Factors patch_;
  std::vector<Sum> sums_;
};

ASSAY_HOT_LOOP void fill_narrow(PixelSums<std::int32_t>& sums, std::size_t first,
                                std::span<std::int64_t> out) {
  sums.fill(first, out);
}

}  // namespace

Column sums_of_products(const Layer& layer, const Tensor& x, std::int64_t x_offset, const Tensor& w,
                        std::int64_t w_offset) {
  Factors inputs = with_offset(x, x_offset);
  Factors weights = with_offset(w, w_offset);
  if (greatest_size(x.type(), x_offset) * greatest_size(w.type(), w_offset) >
      INT32_MAX / (layer.taps() * layer.depth))
    return std::bind_front(&PixelSums<std::int64_t>::fill,
                           PixelSums<std::int64_t>(layer, std::move(inputs), std::move(weights)));
  return std::bind_front(fill_narrow,
                         PixelSums<std::int32_t>(layer, std::move(inputs), std::move(weights)));
}

}  // namespace assay::frame
