#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace assay::simd {

using ByteTable = std::array<std::uint8_t, 256>;

void look_up(const ByteTable& table, const std::uint8_t* x, std::uint8_t* y, std::ptrdiff_t count);

// LOGISTIC or TANH of i16, on straight lines between the points of one table.
struct Sigmoid {
  std::int32_t multiplier;
  int shift;
  bool is_tanh;
  const std::int32_t* points;  // 256 of them, each with the rise to the next in its upper half
};

void interpolate(const Sigmoid& sigmoid, const std::int16_t* x, std::int16_t* y,
                 std::ptrdiff_t count);

}  // namespace assay::simd
