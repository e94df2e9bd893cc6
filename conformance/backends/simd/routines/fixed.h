// The exponential and the reciprocal, as TFLite has them in fixed point.
#pragma once

#include <algorithm>
#include <cstdint>

namespace assay::simd {

// Numbers of 32 bits are held in 64, where their products fit.
using Fixed = std::int64_t;
inline constexpr Fixed kOne = Fixed{1} << 31;

inline Fixed times(Fixed a, Fixed b) { return (a * b + kOne / 2) >> 31; }

// With ties away from zero.
inline Fixed shifted(Fixed a, int places) {
  return places == 0 ? a : (a + (Fixed{1} << (places - 1)) - (a < 0 ? 1 : 0)) >> places;
}

// Of a negative number: a polynomial around -1/8 for the last quarter, and a factor for each bit
// above it.
inline Fixed exponential(Fixed a, int fraction_bits) {
  constexpr Fixed kThird = 715827883;
  constexpr Fixed kAtCentre = 1895147668;
  const Fixed quarter = Fixed{1} << (fraction_bits - 2);
  const Fixed rest = (a & (quarter - 1)) - quarter;
  const Fixed u = (rest << (31 - fraction_bits)) + kOne / 8;
  const Fixed square = times(u, u);
  const Fixed higher = times(shifted(times(square, square), 2) + times(square, u), kThird);
  Fixed y = kAtCentre + times(kAtCentre, u + shifted(higher + square, 1));
  Fixed quarters = (rest - a) >> (fraction_bits - 2);
  for (const Fixed factor : {1672461947, 1302514674, 790015084, 290630308, 39332535, 720401, 242}) {
    if (quarters % 2 != 0) y = times(y, factor);
    quarters /= 2;
  }
  return y;
}

// Of a number from 1 to below 2, by Newton's method.
inline Fixed half_reciprocal(Fixed a) {
  const Fixed half = a / 2;
  Fixed y = 1515870810 + times(half, -1010580540);
  for (int step = 0; step < 3; ++step) y += 4 * times(y, kOne / 4 - times(half, y));
  return y;
}

inline Fixed reciprocal(Fixed a) { return std::min(2 * half_reciprocal(a), kOne - 1); }

}  // namespace assay::simd
