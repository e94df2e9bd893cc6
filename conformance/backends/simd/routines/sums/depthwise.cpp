#include "conformance/backends/simd/routines/sums/depthwise.h"

#include <numeric>

namespace assay::simd {

DepthwiseSums::DepthwiseSums(const adapter::Window& window, std::ptrdiff_t multiplier,
                             const Terms& terms)
    : kernels_(terms.kernels),
      image_(image_for(window, terms, multiplier)),
      in_a_word_(terms.in_a_word()),
      batch_(window.batch),
      image_bytes_(image_.rows * image_.row_size * terms.element_size),
      rows_(window.rows.outputs),
      row_size_(window.columns.outputs * window.channels * multiplier),
      row_step_(window.rows.stride * image_.pitch * kernels_.term_size),
      words_pitch_(round_up(image_.pitch, kernels_.lanes * in_a_word_) * kernels_.word_size),
      band_(std::min(rows_, kBandSums / row_size_ + 1)) {
  const std::ptrdiff_t channels = window.channels * multiplier;
  const std::ptrdiff_t stride = window.columns.stride;
  period_ = stride == 1 ? std::min(std::lcm(channels, kernels_.lanes), row_size_) : channels;
  window_step_ = stride * period_ * kernels_.word_size;
  periods_ = divide_up(row_size_, period_);
  width_ = round_up(period_, kernels_.lanes);
  std::vector<std::ptrdiff_t> lanes(width_, Terms::kNoWeight);
  for (std::ptrdiff_t i = 0; i < period_; ++i) lanes[i] = i % channels;
  weights_ = terms.pack(lanes, plan_steps(window, channels));

  const std::ptrdiff_t spare = period_ * kernels_.word_size;  // the last period is a whole one
  scratch_.reserve(image_.size * kernels_.term_size + spare);
  words_at_ = scratch_.reserve(std::ssize(tap_rows_) / in_a_word_ * words_pitch_ + spare);
  sums_at_ = scratch_.reserve(band_ * row_size_ * kernels_.word_size + spare);
}

std::vector<std::ptrdiff_t> DepthwiseSums::plan_steps(const adapter::Window& window,
                                                      std::ptrdiff_t channels) {
  const LiveAxis rows(window.rows);
  const LiveAxis columns(window.columns);
  const auto in_copy = [&](std::ptrdiff_t tap) {
    return (rows.start + std::min(tap, rows.taps - 1) * rows.dilation) * image_.pitch *
           kernels_.term_size;
  };
  std::vector<std::ptrdiff_t> places;
  for (std::ptrdiff_t top = 0; top < rows.taps; top += in_a_word_) {
    const std::ptrdiff_t words = in_a_word_ > 1 ? top / in_a_word_ * words_pitch_ : in_copy(top);
    for (std::ptrdiff_t i = top; in_a_word_ > 1 && i < top + in_a_word_; ++i)
      tap_rows_.push_back(in_copy(i));
    for (std::ptrdiff_t j = 0; j < columns.taps; ++j) {
      steps_.push_back(words +
                       (columns.start + j * columns.dilation) * channels * kernels_.word_size);
      for (std::ptrdiff_t i = top; i < std::min(top + in_a_word_, rows.taps); ++i)
        places.push_back(((rows.first + i) * window.columns.taps + columns.first + j) * channels);
      places.resize(steps_.size() * in_a_word_, Terms::kNoWeight);
    }
  }
  return places;
}

void DepthwiseSums::sum_row(const std::byte* top, std::byte* words, std::byte* sums) const {
  std::byte* next = words;
  for (auto tap = tap_rows_.begin(); tap != tap_rows_.end(); next += words_pitch_) {
    std::array<const std::byte*, 4> rows{};
    for (std::ptrdiff_t i = 0; i < in_a_word_; ++i) rows[i] = top + *tap++;
    kernels_.interleave(rows.data(), image_.pitch, next);
  }
  kernels_.depthwise(
      {in_a_word_ > 1 ? words : top, steps_, weights_.data(), sums, periods_, period_}, width_,
      window_step_);
}

}  // namespace assay::simd
