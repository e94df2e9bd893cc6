// The functions of SOFTMAX, LOGISTIC, RSQRT and their like, in fixed point. The comments speak
// of a width of 32 bits; LiteRT also has them in 16.
#pragma once

#include <array>
#include <cstdint>

#include <algorithm>
#include "reference/numeric/fixed_point.h"

namespace assay {

template <int width>
inline constexpr std::int64_t kFixedOne = std::int64_t{1} << (width - 1);

// A constant of 32 bits, rounded to its upper `width` bits. None of them is at a tie.
template <int width>
constexpr std::int64_t fixed_constant(std::int64_t wide) {
  return (2 * wide + (std::int64_t{1} << (32 - width))) >> (33 - width);
}

template <int width = 32, typename W>
constexpr W saturated(W a) {
  return clamp(a, W(-kFixedOne<width>), W(kFixedOne<width> - 1));
}

// H(a, b), for two int32.
template <int width = 32, typename W>
constexpr W high_product(W a, std::type_identity_t<W> b) {
  return saturated<width>(shift_half_up(a * b, W(width - 1)));
}

// EXP(a), near 2^31 exp(a / 2^fraction), for an int32 that is not positive.
template <int width = 32, typename W>
constexpr W fixed_exponential(W a, int fraction = 26) {
  const std::int64_t quarter = std::int64_t{1} << (fraction - 2);
  constexpr std::int64_t kOneThird = fixed_constant<width>(715827883);
  constexpr std::int64_t kExpOfMinusAnEighth = fixed_constant<width>(1895147668);
  constexpr std::array<std::int64_t, 7> kExpOfMinusQuarters{
      1672461947, 1302514674, 790015084, 290630308, 39332535, 720401, 242};
  const W t = (a & (quarter - 1)) - quarter;
  const W quarters = t - a;
  const W u = (kFixedOne<width> >> fraction) * t + kFixedOne<width> / 8;
  const W u2 = high_product<width>(u, u);
  const W u3 = high_product<width>(u2, u);
  const W u4 = high_product<width>(u2, u2);
  const W g =
      rounding_shift(high_product<width>(rounding_shift(u4, W(2)) + u3, kOneThird) + u2, W(1));
  W y = kExpOfMinusAnEighth + high_product<width>(u + g, kExpOfMinusAnEighth);
  if constexpr (width == 16) y = saturated<width>(y);
  for (int k = 0; k <= std::min(width - fraction, 6); ++k) {
    const W smaller = high_product<width>(y, fixed_constant<width>(kExpOfMinusQuarters[k]));
    y = select((quarters & quarter << k) == 0, y, smaller);
  }
  if (width - fraction > 6) y = select(a < -128 * quarter, W(0), y);
  return select(a == 0, W(kFixedOne<width> - 1), y);
}

// Near 2^30 / (1 + a / 2^31), for an int32 that is not negative.
template <int width = 32, typename W>
constexpr W half_reciprocal(W a) {
  const W h = (a + kFixedOne<width>) >> 1;
  W y = fixed_constant<width>(1515870810) +
        high_product<width>(h, fixed_constant<width>(-1010580540));
  for (int step = 0; step < 3; ++step) {
    const W error = kFixedOne<width> / 4 - high_product<width>(h, y);
    y = y + saturated<width>(4 * high_product<width>(y, error));
  }
  return y;
}

// REC(a), near 2^31 / (1 + a / 2^31).
template <int width = 32, typename W>
constexpr W fixed_reciprocal(W a) {
  return saturated<width>(2 * half_reciprocal<width>(a));
}

// ISQ(n), for an int32 that is not negative: a multiplier near 1 / sqrt(n), and just below 1 for 0.
template <typename W>
struct InverseRoot {
  W multiplier;
  W shift;
};

template <typename W>
constexpr InverseRoot<W> fixed_inverse_root(W n) {
  constexpr std::int64_t kOne = 1 << 28;
  constexpr std::int64_t kRootOfAHalf = 1518500250;
  // By pairs of bits, n moves to between 2^27 and 2^29.
  const W pairs = clamp((29 - bit_length(n)) >> 1, W(-1), W(13));
  const W half =
      rounding_shift(saturated(select(pairs < 0, n >> 3, n << 2 * max(pairs, W(0)) >> 1)), W(1));
  W x = saturated(8 * (kOne / 8 * 3 / 2 - high_product(half, kOne)));
  for (int step = 1; step < 5; ++step) {
    const W cube = saturated(64 * high_product(high_product(x, x), x));
    x = saturated(8 * (high_product(x, kOne * 3 / 2) - high_product(half, cube)));
  }
  const W root = saturated(high_product(x, kRootOfAHalf) << max(pairs - 11, W(0)));
  return {select(n < 2, W(INT32_MAX), max(root, W(0))), min(pairs - 11, W(0))};
}

// LOG(a), near 2^26 log(a / 2^19), for an int32 of at least 2^19.
template <typename W>
constexpr W fixed_logarithm(W a) {
  constexpr std::int64_t kRootOfAHalf = 1518500250;
  constexpr std::int64_t kFourthRootOfAHalf = 1805811301;
  constexpr std::int64_t kLogOfTwo = 1488522236;
  // Two ways to write a as r 2^power, with an odd number of quarters for the power.
  const W room = 31 - bit_length(a);
  const W more_room = 31 - bit_length(high_product(a, kRootOfAHalf));
  const W r = min(saturated(2 * high_product(saturated(a << room), kRootOfAHalf)),
                  saturated(a << more_room));
  const W power = max(45 - 4 * room, 47 - 4 * more_room) * (1 << 23);

  const W p = (r + kFourthRootOfAHalf + 1) >> 1;
  const W q = saturated(2 * (r - kFourthRootOfAHalf));
  const W square = high_product(q, q);
  const W above = high_product(q, r) + high_product(high_product(q, square), 117049297);
  const W series = saturated(1057819769 + q + high_product(square, 127690142));
  const W below = saturated(high_product(p, series) + high_product(q, 638450708));
  return saturated(2 * (high_product(saturated(power), kLogOfTwo) +
                        high_product(rounding_shift(above, W(6)), fixed_reciprocal(below))));
}

// TAN(a), near 2^31 (1 - a / 2^31) / (1 + a / 2^31).
template <int width = 32, typename W>
constexpr W fixed_tangent(W a) {
  return saturated<width>(4 * (half_reciprocal<width>(a) - kFixedOne<width> / 4));
}

}  // namespace assay
