// What C computes where a map means something else.
#pragma once

#include <cstdint>

#include "reference/affine/integer.h"

namespace assay::affine {

// The divisor is positive.
inline Integer truncated_quotient(const Integer& a, const Integer& b) {
  return a < 0 ? ceil_div(a, b) : floor_div(a, b);
}

inline Integer wrapped_to_32_bits(const Integer& value) {
  constexpr std::int64_t kHalfRange = std::int64_t{1} << 31;
  return value - floor_div(value + kHalfRange, 2 * kHalfRange) * (2 * kHalfRange);
}

}  // namespace assay::affine
