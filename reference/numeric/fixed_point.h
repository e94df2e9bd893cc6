// TFLite's fixed-point steps. W is signed and at least 64 bits wide; `>>` rounds toward -infinity.
#pragma once

#include <cstdint>

#include "reference/numeric/word.h"

namespace assay {

// The real number significand * 2^(exponent - 31).
template <Wordlike W>
struct Multiplier {
  W significand;
  W exponent;
};

// The nearest multiplier with a significand in [2^30, 2^31), or zero if its exponent would be below
// -31. `ratio` is finite and not negative.
Multiplier<std::int64_t> encode_multiplier(double ratio);

// The nearest integer, ties away from zero. |x| must be below 2^62.
std::int64_t round_half_away(double x);
std::int64_t round_half_even(double x);

// x / 2^shift to the nearest integer, ties toward +infinity.
template <Wordlike W>
constexpr W shift_half_up(W x, W shift) {
  return (x + ((W(1) << shift) >> W(1))) >> shift;
}

// x / 2^shift to the nearest integer, ties away from zero.
template <Wordlike W>
constexpr W rounding_shift(W x, W shift) {
  const W half = (W(1) << shift) >> W(1);
  return select(x < W(0), W(0) - ((half - x) >> shift), (x + half) >> shift);
}

template <Wordlike W>
struct Rescaling {
  W product;  // the only value that needs more than 32 bits
  W high;     // product / 2^31, ties toward +infinity
  W result;   // high / 2^-exponent, ties away from zero
};

// x times a multiplier below 1. It rounds twice, and not in the same way.
template <Wordlike W>
constexpr Rescaling<W> rescale(W x, const Multiplier<W>& multiplier) {
  const W product = x * multiplier.significand;
  const W high = (product + power_of_two<W>(30)) >> W(31);
  return {product, high, rounding_shift(high, W(0) - multiplier.exponent)};
}

}  // namespace assay
