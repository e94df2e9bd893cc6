#pragma once

#include "conformance/backends/simd/routines/sums/layout.h"

namespace assay::simd {

// The sums of a depthwise convolution, which must have results.
//
// The terms of a word are taps that lie above one another, so whole rows are interleaved, whatever
// the stride. With a stride of 1, vectors run across the pixels, and few channels waste no lanes.
class DepthwiseSums {
 public:
  // The weights are [1, kh, kw, O].
  DepthwiseSums(const adapter::Window& window, std::ptrdiff_t multiplier, const Terms& terms);

  void operator()(const void* x, Sink auto sink) const {
    std::byte* copy = scratch_.memory();
    std::byte* sums = copy + sums_at_;
    for (std::ptrdiff_t image = 0; image < batch_; ++image) {
      kernels_.copy(image_, static_cast<const std::byte*>(x) + image * image_bytes_, copy);
      for (std::ptrdiff_t first = 0; first < rows_; first += band_) {
        const std::ptrdiff_t rows = std::min(band_, rows_ - first);
        for (std::ptrdiff_t i = 0; i < rows; ++i) {
          sum_row(copy + (first + i) * row_step_, copy + words_at_,
                  sums + i * row_size_ * kernels_.word_size);
        }
        sink(sums, (image * rows_ + first) * row_size_, rows * row_size_);
      }
    }
  }

 private:
  // Fills `steps_` and `tap_rows_`, and returns the places of a channel's weights.
  std::vector<std::ptrdiff_t> plan_steps(const adapter::Window& window, std::ptrdiff_t channels);
  void sum_row(const std::byte* top, std::byte* words, std::byte* sums) const;

  SumKernels kernels_;
  Image image_;
  std::ptrdiff_t in_a_word_;
  std::ptrdiff_t batch_;
  std::ptrdiff_t image_bytes_;  // of x
  std::ptrdiff_t rows_;         // of the result
  std::ptrdiff_t row_size_;     // of the result
  std::ptrdiff_t row_step_;     // in the copy, from a row of windows to the next, in bytes
  std::ptrdiff_t words_pitch_;  // bytes
  std::ptrdiff_t period_;       // lanes after which the weights repeat
  std::ptrdiff_t periods_;      // in a row
  std::ptrdiff_t width_;        // of a period, in whole vectors
  std::ptrdiff_t window_step_;
  std::ptrdiff_t band_;  // rows
  std::vector<std::ptrdiff_t> steps_;
  std::vector<std::ptrdiff_t> tap_rows_;  // where each term of a word lies in the copy, in bytes
  Aligned<std::byte> weights_;
  Scratch scratch_;
  std::ptrdiff_t words_at_;
  std::ptrdiff_t sums_at_;
};

// The same work, with an image of one column turned into a row, which needs one interleaving.
inline adapter::Window with_a_lone_column_turned(adapter::Window window) {
  if (window.columns.size == 1 && window.columns.taps == 1) std::swap(window.rows, window.columns);
  return window;
}

}  // namespace assay::simd
