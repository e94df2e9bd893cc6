// What a layer multiplies, and the fastest arithmetic that is exact for it.
#pragma once

#include <span>
#include <vector>

#include "conformance/backends/simd/routines/aligned.h"
#include "conformance/backends/simd/routines/finish/finisher.h"
#include "conformance/backends/simd/routines/sums/kernels.h"

namespace assay::simd {

// Less their zero point. A float holds every such integer.
using Weights = std::vector<float>;

// `count` of a tensor's elements, from `first` on.
Weights weights_of(const assay_tensor& tensor, std::ptrdiff_t first, std::ptrdiff_t count,
                   std::int32_t zero);

// How the weights of the output channels lie.
enum class Channels : std::uint8_t { one_after_another, in_turns };

struct Terms {
  Terms(Element x, std::int32_t x_zero, Weights given, std::ptrdiff_t channels, Channels order);

  std::ptrdiff_t in_a_word() const { return kernels.word_size / kernels.term_size; }
  SumType sum_type() const;

  // The weights of a Pass. Lane l takes those at lanes[l] + places[t], where t counts the terms of
  // all steps. Either may be kNoWeight.
  static constexpr std::ptrdiff_t kNoWeight = -1;
  Aligned<std::byte> pack(std::span<const std::ptrdiff_t> lanes,
                          std::span<const std::ptrdiff_t> places,
                          bool takes_two_words = false) const;

  Weights weights;
  std::ptrdiff_t element_size;  // of x
  double greatest_sum = 0;
  Arithmetic arithmetic = Arithmetic::floats;
  std::int32_t offset = 0;  // as in Image
  std::int32_t border = 0;
  SumKernels kernels;
};

}  // namespace assay::simd
