#pragma once

#include <cstdint>

namespace assay {

// Whether x / 2^shift lies halfway between two integers.
constexpr bool is_tie(std::int64_t x, std::int64_t shift) {
  const std::int64_t unit = std::int64_t{1} << shift;
  return shift > 0 && (x & (unit - 1)) == unit / 2;
}

}  // namespace assay
