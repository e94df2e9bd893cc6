// The exponential and the reciprocal of SOFTMAX and LOGISTIC, in fixed point. The comments speak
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

// TAN(a), near 2^31 (1 - a / 2^31) / (1 + a / 2^31).
template <int width = 32, typename W>
constexpr W fixed_tangent(W a) {
  return saturated<width>(4 * (half_reciprocal<width>(a) - kFixedOne<width> / 4));
}

}  // namespace assay
