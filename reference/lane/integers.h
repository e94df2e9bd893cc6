// What the integer operations of a program mean. W is int64_t where that is wide enough, or Value.
#pragma once

#include <algorithm>
#include <string_view>

#include "reference/lane/program.h"

namespace assay::frame {

inline constexpr int kLongestShift = 125;

// From the quotient rounded down, and the rest that this leaves.
template <typename W>
constexpr W rounded(W floor, W rest, W divisor, Rounds rounds) {
  const bool is_negative = floor < 0;
  if (rounds == Rounds::down) return floor;
  if (rounds == Rounds::toward_zero) return floor + (is_negative && rest != 0 ? 1 : 0);
  if (rest != divisor - rest) return floor + (rest > divisor - rest ? 1 : 0);
  switch (rounds) {
    case Rounds::ties_away: return floor + (is_negative ? 0 : 1);
    case Rounds::ties_toward_zero: return floor + (is_negative ? 1 : 0);
    case Rounds::ties_to_even: return floor + (floor & 1);
    case Rounds::ties_down: return floor;
    default: return floor + 1;
  }
}

// Only an arm that is not selected, or a mutant, has a count outside these limits.
template <typename W>
constexpr int shift_count(W count) {
  return static_cast<int>(std::clamp<W>(count, 0, kLongestShift));
}

template <typename W>
constexpr W shifted(W x, W count, Rounds rounds) {
  const W unit = W{1} << shift_count(count);
  return rounded<W>(x >> shift_count(count), x & (unit - 1), unit, rounds);
}

template <typename W>
constexpr W divided(W x, W divisor, Rounds rounds) {
  divisor = std::max<W>(divisor, 1);
  const W floor = x / divisor - (x % divisor < 0 ? 1 : 0);
  return rounded<W>(floor, x - floor * divisor, divisor, rounds);
}

// The value of the low bits that the type holds. A float's value is its bits.
constexpr Value wrapped(Bits bits, ElementType type) {
  const int unused = ElementType::kMaxWidth - type.width();
  if (type.is_float() || !type.is_signed()) return static_cast<Value>(bits & type.mask());
  return static_cast<Value>(bits << unused) >> unused;
}

constexpr std::string_view words_for(Rounds rounds) {
  switch (rounds) {
    case Rounds::ties_up: return "ties up";
    case Rounds::ties_away: return "ties away from zero";
    case Rounds::ties_to_even: return "ties to even";
    case Rounds::ties_down: return "ties down";
    case Rounds::ties_toward_zero: return "ties toward zero";
    case Rounds::down: return "rounded down";
    case Rounds::toward_zero: break;
  }
  return "rounded toward zero";
}

}  // namespace assay::frame
