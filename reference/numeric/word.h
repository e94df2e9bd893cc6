// Arithmetic in this folder is written over a word type, so that a prover can run the very code
// that makes the golden vectors on symbolic words. Such code never branches on a word: it compares,
// and passes the condition to `select`. Shift counts stay below the word's width.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>

namespace assay {

// The bits of one lane of any element type, zero-extended.
using Bits = unsigned __int128;

// A mask of fewer than 128 bits.
constexpr Bits low_bits(int count) { return (Bits{1} << count) - 1; }

constexpr int bit_length(Bits x) {
  const auto high = static_cast<std::uint64_t>(x >> 64);
  return high != 0 ? 128 - std::countl_zero(high)
                   : 64 - std::countl_zero(static_cast<std::uint64_t>(x));
}

// The float32 with this code.
constexpr float single_of(Bits code) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(code));
}

// A symbolic word supplies its own overload, which argument-dependent lookup finds.
template <typename W>
constexpr W select(bool condition, W if_true, W if_false) {
  return condition ? if_true : if_false;
}

template <typename W>
concept Wordlike = std::constructible_from<W, int> && requires(W a, W b) {
  { a + b - a * b } -> std::convertible_to<W>;
  { (a & b) | (a ^ b) } -> std::convertible_to<W>;
  { (a << b) >> b } -> std::convertible_to<W>;
  { select((a < b || a == b) && !(a != b), a, b) } -> std::convertible_to<W>;
};

template <Wordlike W>
constexpr W power_of_two(int exponent) {
  return W(1) << W(exponent);
}

// The lower bound is applied first, so the upper one wins if they cross.
template <Wordlike W>
constexpr W clamp(W x, W low, W high) {
  const W raised = select(x < low, low, x);
  return select(high < raised, high, raised);
}

}  // namespace assay
