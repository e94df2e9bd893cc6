#include "conformance/backends/simd/routines/sums/dense.h"

namespace assay::simd {

DenseSums::DenseSums(const adapter::Window& window, std::ptrdiff_t groups, const Terms& terms,
                     Channels order)
    : kernels_(terms.kernels),
      image_(image_for(window, terms, 1)),
      batch_(window.batch),
      image_bytes_(image_.rows * image_.row_size * terms.element_size),
      pixels_(window.rows.outputs * window.columns.outputs) {
  const std::ptrdiff_t inputs = window.channels / groups;
  const std::ptrdiff_t depth = window.rows.taps * window.columns.taps * inputs;
  channels_ = std::ssize(terms.weights) / depth;
  const std::ptrdiff_t outputs = channels_ / groups;
  const bool in_turns = order == Channels::in_turns;
  const std::ptrdiff_t two_words = 2 * terms.in_a_word();
  const bool is_narrow = kernels_.dense_narrow && outputs <= kernels_.lanes &&
                         inputs % two_words == 0 && depth >= 4 * two_words;
  std::vector<std::ptrdiff_t> places =
      plan_steps(window, inputs, is_narrow ? two_words : terms.in_a_word());
  for (std::ptrdiff_t& place : places) place *= in_turns && place > 0 ? channels_ : 1;

  reads_x_ = kernels_.dense_row_of_x && pixels_ == 1 && image_.size == image_.row_size &&
             inputs % terms.in_a_word() == 0 && outputs % (kRowVectors * kernels_.lanes) == 0;
  const SumKernels::Dense row_kernel = reads_x_ ? kernels_.dense_row_of_x : kernels_.dense_row;

  for (std::ptrdiff_t channel = 0; channel < channels_;) {
    const std::ptrdiff_t left = outputs - channel % outputs;
    const std::ptrdiff_t needed = divide_up(left, kernels_.lanes);
    const bool is_a_row = pixels_ == 1 && needed >= kRowVectors;
    const std::ptrdiff_t vectors =
        is_a_row ? kRowVectors : divide_up(needed, divide_up(needed, kernels_.most_vectors));
    std::vector<std::ptrdiff_t> lanes(vectors * kernels_.lanes, Terms::kNoWeight);
    const std::ptrdiff_t count = std::min(left, std::ssize(lanes));
    for (std::ptrdiff_t i = 0; i < count; ++i) lanes[i] = (channel + i) * (in_turns ? 1 : depth);
    const SumKernels::Dense kernel = is_a_row ? row_kernel : kernels_.dense[vectors - 1];
    blocks_.push_back({is_narrow ? kernels_.dense_narrow : kernel,
                       channel / outputs * inputs * kernels_.term_size, channel,
                       terms.pack(lanes, places, is_narrow)});
    channel += count;
  }

  // A kernel stores whole vectors. Their spare lanes must not fall on what an earlier block stored.
  const bool spills = blocks_.size() > 1 && outputs % kernels_.lanes != 0;
  pitch_ = channels_ + (spills ? kernels_.lanes : 0);
  band_ = round_up(std::min(pixels_, kBandSums / pitch_ + 1), kTilePixels);
  for (std::ptrdiff_t i = 0; i < window.rows.outputs; ++i) {
    for (std::ptrdiff_t j = 0; j < window.columns.outputs; ++j) {
      windows_.push_back(kernels_.term_size * (i * window.rows.stride * image_.pitch +
                                               j * window.columns.stride * window.channels));
    }
  }
  windows_.resize(round_up(pixels_, kTilePixels));
  scratch_.reserve(image_.size * kernels_.term_size);
  sums_at_ = scratch_.reserve(band_ * pitch_ * kernels_.word_size);
}

// Words are cut from the runs in which terms are neighbours both in the copy and in the weights.
std::vector<std::ptrdiff_t> DenseSums::plan_steps(const adapter::Window& window,
                                                  std::ptrdiff_t inputs, std::ptrdiff_t in_a_step) {
  const LiveAxis rows(window.rows);
  const LiveAxis columns(window.columns);
  const std::ptrdiff_t taps = inputs == window.channels && columns.dilation == 1 ? columns.taps : 1;
  const std::ptrdiff_t run = taps * inputs;
  std::vector<std::ptrdiff_t> places;
  for (std::ptrdiff_t i = 0; i < rows.taps; ++i) {
    for (std::ptrdiff_t j = 0; j < columns.taps; j += taps) {
      const std::ptrdiff_t in_copy = (rows.start + i * rows.dilation) * image_.pitch +
                                     (columns.start + j * columns.dilation) * window.channels;
      const std::ptrdiff_t tap = (rows.first + i) * window.columns.taps + columns.first + j;
      for (std::ptrdiff_t k = 0; k < run; k += in_a_step)
        steps_.push_back((in_copy + k) * kernels_.term_size);
      for (std::ptrdiff_t k = 0; k < run; ++k) places.push_back(tap * inputs + k);
      places.resize(steps_.size() * in_a_step, Terms::kNoWeight);
    }
  }
  return places;
}

}  // namespace assay::simd
