#pragma once

#include <cstdint>
#include <string_view>

namespace assay {

// Whether x / 2^shift lies halfway between two integers.
constexpr bool is_tie(std::int64_t x, std::int64_t shift) {
  const std::int64_t unit = std::int64_t{1} << shift;
  return shift > 0 && (x & (unit - 1)) == unit / 2;
}

// For the formula of a step in a trace.
constexpr std::string_view tie_mark(std::int64_t x, std::int64_t shift) {
  return is_tie(x, shift) ? "  <- a tie" : "";
}

}  // namespace assay
