#include "conformance/backends/simd/ops/tfl/softmax/kernels.h"

#include <algorithm>
#include <bit>
#include <span>

namespace assay::simd {
namespace {

// Numbers of 32 bits are held in 64, where their products fit.
using Fixed = std::int64_t;
constexpr Fixed kOne = Fixed{1} << 31;

Fixed times(Fixed a, Fixed b) { return (a * b + kOne / 2) >> 31; }

Fixed shifted(Fixed a, int places) {
  return (a + (Fixed{1} << (places - 1)) - (a < 0 ? 1 : 0)) >> places;
}

// Of a negative number with 26 fraction bits: a polynomial around -1/8 for the last quarter, and a
// factor for each bit above it.
Fixed exponential(Fixed a) {
  constexpr Fixed kQuarter = 1 << 24;
  constexpr Fixed kThird = 715827883;
  constexpr Fixed kAtCentre = 1895147668;
  const Fixed rest = (a & (kQuarter - 1)) - kQuarter;
  const Fixed u = 32 * rest + kOne / 8;
  const Fixed square = times(u, u);
  const Fixed higher = times(shifted(times(square, square), 2) + times(square, u), kThird);
  Fixed y = kAtCentre + times(kAtCentre, u + shifted(higher + square, 1));
  Fixed quarters = (rest - a) / kQuarter;
  for (const Fixed factor : {1672461947, 1302514674, 790015084, 290630308, 39332535, 720401, 242}) {
    if (quarters % 2 != 0) y = times(y, factor);
    quarters /= 2;
  }
  return y;
}

// Of a number from 1 to below 2, by Newton's method.
Fixed reciprocal(Fixed a) {
  const Fixed half = a / 2;
  Fixed y = 1515870810 + times(half, -1010580540);
  for (int step = 0; step < 3; ++step) y += 4 * times(y, kOne / 4 - times(half, y));
  return std::min(2 * y, kOne - 1);
}

}  // namespace

Exponentials exponentials(Multiplier multiplier) {
  Exponentials table{INT32_MAX};
  const Fixed furthest = std::min<Fixed>((Fixed{31} << 26) >> multiplier.exponent, 255);
  for (Fixed distance = 1; distance <= furthest; ++distance) {
    const Fixed argument = times(-(distance << multiplier.exponent), multiplier.mantissa);
    table[distance] = static_cast<std::int32_t>(exponential(argument));
  }
  return table;
}

void softmax_row(const Exponentials& table, const std::int8_t* x, std::int8_t* y,
                 std::size_t count) {
  const std::span row(x, count);
  const std::int8_t greatest = std::ranges::max(row);
  std::uint64_t sum = 0;
  for (const std::int8_t lane : row) sum += shifted(table[greatest - lane], 12);
  if (sum >> 28 != 0) {  // no lane has half a step
    std::fill_n(y, count, INT8_MIN);
    return;
  }
  const int bits = 64 - std::countl_zero(sum);
  const Fixed share = reciprocal(static_cast<Fixed>(sum << (32 - bits)));
  // Nothing is negative, so the two roundings make one sum and one shift.
  const Fixed halves = kOne / 2 + (kOne << (bits + 2));
  for (const std::int8_t lane : row) {
    const Fixed steps = (share * table[greatest - lane] + halves) >> (31 + bits + 3);
    *y++ = static_cast<std::int8_t>(std::min<Fixed>(steps, 255) - 128);
  }
}

}  // namespace assay::simd
