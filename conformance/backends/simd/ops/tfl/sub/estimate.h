// A shortcut for 8-bit operands that stays exact.
//
// Up to errors far below one output step, the formula is floor(p * a - q * b + c). That fits 16-bit
// lanes as two sums: a coarse one with 3 fraction bits, which gives the integer part, and a fine
// one that wraps and so holds just 16 bits of fraction. Only if the fine one is within the summed
// errors of a whole number could the real formula round the other way, and then the kernel redoes
// that block exactly. At a real model's scales that is about one lane in 8,000.
#pragma once

#include <cstdint>
#include <optional>

#include "conformance/backends/simd/ops/tfl/sub/kernels.h"

namespace assay::simd {

struct Estimate {
  static constexpr int kCoarseFractionBits = 3;

  // For a lane holding X = 256 * x, with x signed:
  struct Term {
    std::int16_t coarse;     // high half of X * coarse
    std::int16_t fine_high;  // low half of X * fine_high,
    std::int16_t fine_low;   // plus the high half of X * fine_low
  };

  Term a;
  Term b;
  std::int16_t coarse_bias;
  std::int16_t fine_bias;  // also moves the doubtful fractions to the bottom of the signed range
  std::int16_t doubtful_below;
};

// `centre` is what makes the type signed: 0 for i8, 128 for ui8. Results come out signed too.
// Nothing if the scale ratios are too large for the coarse sum.
std::optional<Estimate> make_estimate(const QuantizedSub& params, int centre);

}  // namespace assay::simd
