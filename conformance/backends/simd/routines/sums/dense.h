#pragma once

#include <cstring>

#include "conformance/backends/simd/routines/sums/layout.h"

namespace assay::simd {

// The sums of a convolution, which must have results.
class DenseSums {
 public:
  // The weights are [O, kh, kw, I], or [kh, kw, I, O] if the channels lie in turns.
  DenseSums(const adapter::Window& window, std::ptrdiff_t groups, const Terms& terms,
            Channels order = Channels::one_after_another);

  void operator()(const void* x, Sink auto sink) const {
    std::byte* copy = scratch_.memory();
    for (std::ptrdiff_t image = 0; image < batch_; ++image) {
      const std::byte* given = static_cast<const std::byte*>(x) + image * image_bytes_;
      if (!reads_x_) kernels_.copy(image_, given, copy);
      for (std::ptrdiff_t first = 0; first < pixels_; first += band_) {
        const std::ptrdiff_t pixels = std::min(band_, pixels_ - first);
        sum_band(reads_x_ ? given : copy, first, pixels, copy + sums_at_);
        sink(copy + sums_at_, (image * pixels_ + first) * channels_, pixels * channels_);
      }
    }
  }

 private:
  // Neighbouring output channels of one group, which one kernel sums together.
  struct Block {
    SumKernels::Dense kernel;
    std::ptrdiff_t in_image;  // bytes
    std::ptrdiff_t channel;
    Aligned<std::byte> weights;
  };

  // Fills `steps_`, and returns the places of a channel's weights.
  std::vector<std::ptrdiff_t> plan_steps(const adapter::Window& window, std::ptrdiff_t inputs,
                                         std::ptrdiff_t in_a_step);

  void sum_band(const std::byte* copy, std::ptrdiff_t first, std::ptrdiff_t pixels,
                std::byte* sums) const {
    const std::ptrdiff_t size = kernels_.word_size;
    for (const Block& block : blocks_) {
      block.kernel({copy + block.in_image, steps_, block.weights.data(),
                    sums + block.channel * size, pixels, pitch_},
                   &windows_[first]);
    }
    for (std::ptrdiff_t pixel = 1; pitch_ != channels_ && pixel < pixels; ++pixel)
      std::memmove(sums + pixel * channels_ * size, sums + pixel * pitch_ * size, channels_ * size);
  }

  SumKernels kernels_;
  Image image_;
  std::ptrdiff_t batch_;
  std::ptrdiff_t image_bytes_;  // of x
  std::ptrdiff_t pixels_;       // in an image of the result
  std::ptrdiff_t channels_;
  std::ptrdiff_t pitch_;
  std::ptrdiff_t band_;  // pixels
  bool reads_x_;
  std::vector<std::ptrdiff_t> steps_;
  std::vector<std::ptrdiff_t> windows_;
  std::vector<Block> blocks_;
  Scratch scratch_;
  std::ptrdiff_t sums_at_;
};

// A matrix product is a 1x1 convolution of an image that has a pixel for each row of x.
inline adapter::Window matrix_window(std::ptrdiff_t rows, std::ptrdiff_t depth) {
  return {1, adapter::with_outputs({1, 1}, false), adapter::with_outputs({rows, 1}, false), depth};
}

}  // namespace assay::simd
