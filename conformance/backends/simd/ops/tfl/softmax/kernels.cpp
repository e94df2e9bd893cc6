#include "conformance/backends/simd/ops/tfl/softmax/kernels.h"

#include <algorithm>
#include <bit>
#include <span>

#include "conformance/backends/simd/routines/fixed.h"

namespace assay::simd {
Exponentials exponentials(Multiplier multiplier) {
  Exponentials table{INT32_MAX};
  const Fixed furthest = std::min<Fixed>((Fixed{31} << 26) >> multiplier.exponent, 255);
  for (Fixed distance = 1; distance <= furthest; ++distance) {
    const Fixed argument = times(-(distance << multiplier.exponent), multiplier.mantissa);
    table[distance] = static_cast<std::int32_t>(exponential(argument, 26));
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
