#include "conformance/backends/simd/routines/sums/terms.h"

#include <cmath>

namespace assay::simd {
namespace {

// Of any one channel.
std::int64_t greatest_total_size(const Weights& weights, std::ptrdiff_t channels, Channels order) {
  const std::ptrdiff_t each = std::ssize(weights) / channels;
  const auto size = [&](std::ptrdiff_t i) {
    return static_cast<std::int32_t>(std::abs(weights[i]));
  };
  std::vector<std::int64_t> totals(channels);
  for (std::ptrdiff_t i = 0; order == Channels::in_turns && i < each; ++i) {
    for (std::ptrdiff_t channel = 0; channel < channels; ++channel)
      totals[channel] += size(i * channels + channel);
  }
  for (std::ptrdiff_t channel = 0; order != Channels::in_turns && channel < channels; ++channel) {
    for (std::ptrdiff_t i = 0; i < each; ++i) totals[channel] += size(channel * each + i);
  }
  return std::ranges::max(totals);
}

bool are_bytes(const Weights& weights) {
  std::int32_t bits = 0;
  for (const float weight : weights) bits |= static_cast<std::int32_t>(weight) + 128;
  return bits >> 8 == 0;
}

template <typename Weight, typename Sum, std::size_t in_a_step = sizeof(Sum) / sizeof(Weight)>
Aligned<std::byte> packed(const Terms& terms, std::span<const std::ptrdiff_t> lanes,
                          std::span<const std::ptrdiff_t> places) {
  const std::size_t width = lanes.size();
  Aligned<std::byte> all(width * (sizeof(Sum) + places.size() * sizeof(Weight)));
  auto* starts = reinterpret_cast<Sum*>(all.data());
  auto* words = reinterpret_cast<Weight*>(starts + width);
  const auto used =
      static_cast<std::size_t>(std::ranges::find(lanes, Terms::kNoWeight) - lanes.begin());
  for (std::size_t term = 0; term < places.size(); ++term) {
    if (places[term] == Terms::kNoWeight) continue;
    const float* from = &terms.weights[places[term]];
    Weight* to = words + term / in_a_step * in_a_step * width + term % in_a_step;
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < used; ++lane)
      to[lane * in_a_step] = static_cast<Weight>(from[lanes[lane]]);
  }
  // Unsigned terms are too great by the border's value. These sums may wrap, and wrap back.
  if constexpr (sizeof(Weight) == 1) {
    std::vector<Sum> totals(width * in_a_step);
    for (std::size_t first = 0; first < places.size() * width; first += totals.size()) {
      for (std::size_t i = 0; i < totals.size(); ++i) totals[i] += words[first + i];
    }
    for (std::size_t i = 0; i < totals.size(); ++i)
      starts[i / in_a_step] -= terms.border * totals[i];
  }
  return all;
}

}  // namespace

Weights weights_of(const assay_tensor& tensor, std::ptrdiff_t first, std::ptrdiff_t count,
                   std::int32_t zero) {
  Weights weights(count);
  if (tensor.packed) {
    for (std::ptrdiff_t i = 0; i < count; ++i)
      weights[i] = static_cast<float>(assay_int4_at(tensor.data, first + i) - zero);
    return weights;
  }
  with_element(element_of(tensor), [&]<typename T>(T) {
    const T* from = static_cast<const T*>(tensor.data) + first;
    for (std::ptrdiff_t i = 0; i < count; ++i)
      weights[i] = static_cast<float>(from[i]) - static_cast<float>(zero);
  });
  return weights;
}

Terms::Terms(Element x, std::int32_t x_zero, Weights given, std::ptrdiff_t channels, Channels order)
    : weights(std::move(given)), element_size(size_of(x)) {
  if (x != Element::f32) {
    const double greatest_term = x == Element::i16 ? 32768 : 128 + std::abs(x_zero);
    greatest_sum =
        greatest_term * static_cast<double>(greatest_total_size(weights, channels, order));
    arithmetic = greatest_sum > INT32_MAX ? Arithmetic::doubles : Arithmetic::pairs;
    offset = -x_zero;
  }
  if (arithmetic == Arithmetic::pairs && x == Element::i8 && has_quads() && are_bytes(weights)) {
    arithmetic = Arithmetic::quads;
    offset = 128;
    border = x_zero + offset;
  }
  kernels = sum_kernels(arithmetic, x);
}

SumType Terms::sum_type() const {
  if (arithmetic == Arithmetic::floats) return SumType::f32;
  return arithmetic == Arithmetic::doubles ? SumType::f64 : SumType::i32;
}

Aligned<std::byte> Terms::pack(std::span<const std::ptrdiff_t> lanes,
                               std::span<const std::ptrdiff_t> places, bool takes_two_words) const {
  if (takes_two_words) return packed<std::int8_t, std::uint32_t, 8>(*this, lanes, places);
  switch (arithmetic) {
    case Arithmetic::quads: return packed<std::int8_t, std::uint32_t>(*this, lanes, places);
    case Arithmetic::pairs: return packed<std::int16_t, std::int32_t>(*this, lanes, places);
    case Arithmetic::floats: return packed<float, float>(*this, lanes, places);
    default: return packed<double, double>(*this, lanes, places);
  }
}

}  // namespace assay::simd
