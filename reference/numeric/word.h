// Arithmetic in this folder is written over a word type, so that a prover can run the very code
// that makes the golden vectors on symbolic words. Such code never branches on a word: it compares,
// and passes the condition to `select`. Shift counts stay below the word's width.
#pragma once

#include <concepts>
#include <cstdint>

namespace assay {

// The bits of one lane of any element type, zero-extended.
using Bits = unsigned __int128;

// A symbolic word supplies its own overload, which argument-dependent lookup finds.
template <typename W>
constexpr W select(bool condition, W if_true, W if_false) {
  return condition ? if_true : if_false;
}

template <typename W>
concept Word = std::constructible_from<W, int> && requires(W a, W b) {
  { a + b - a * b } -> std::convertible_to<W>;
  { (a & b) | (a ^ b) } -> std::convertible_to<W>;
  { (a << b) >> b } -> std::convertible_to<W>;
  { select((a < b || a == b) && !(a != b), a, b) } -> std::convertible_to<W>;
};

template <Word W>
constexpr W power_of_two(int exponent) {
  return W(1) << W(exponent);
}

// The lower bound is applied first, so the upper one wins if they cross.
template <Word W>
constexpr W clamp(W x, W low, W high) {
  const W raised = select(x < low, low, x);
  return select(high < raised, high, raised);
}

}  // namespace assay
