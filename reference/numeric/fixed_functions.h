// The exponential and the reciprocal of the int8 softmax, in fixed point.
#pragma once

#include <array>
#include <cstdint>

#include "reference/numeric/fixed_point.h"

namespace assay {

template <typename W>
constexpr W saturated(W a) {
  return clamp(a, W(INT32_MIN), W(INT32_MAX));
}

// H(a, b), for two int32.
template <typename W>
constexpr W high_product(W a, std::type_identity_t<W> b) {
  return saturated(shift_half_up(a * b, W(31)));
}

// EXP(a), near 2^31 exp(a / 2^26), for an int32 that is not positive.
template <typename W>
constexpr W fixed_exponential(W a) {
  constexpr std::int64_t kQuarter = 1 << 24;
  constexpr std::int64_t kOneThird = 715827883;
  constexpr std::int64_t kExpOfMinusAnEighth = 1895147668;
  constexpr std::array<std::int64_t, 7> kExpOfMinusQuarters{
      1672461947, 1302514674, 790015084, 290630308, 39332535, 720401, 242};
  const W t = (a & (kQuarter - 1)) - kQuarter;
  const W quarters = t - a;
  const W u = 32 * t + (1 << 28);
  const W u2 = high_product(u, u);
  const W u3 = high_product(u2, u);
  const W u4 = high_product(u2, u2);
  const W g = rounding_shift(high_product(rounding_shift(u4, W(2)) + u3, kOneThird) + u2, W(1));
  W y = kExpOfMinusAnEighth + high_product(u + g, kExpOfMinusAnEighth);
  for (std::size_t k = 0; k < kExpOfMinusQuarters.size(); ++k) {
    const W smaller = high_product(y, kExpOfMinusQuarters[k]);
    y = select((quarters & kQuarter << k) == 0, y, smaller);
  }
  return select(a == 0, W(INT32_MAX), y);
}

// REC(a), near 2^31 / (1 + a / 2^31), for an int32 that is not negative.
template <typename W>
constexpr W fixed_reciprocal(W a) {
  const W h = (a + (std::int64_t{1} << 31)) >> 1;
  W y = 1515870810 + high_product(h, -1010580540);
  for (int step = 0; step < 3; ++step)
    y = y + saturated(4 * high_product(y, (1 << 29) - high_product(h, y)));
  return saturated(2 * y);
}

}  // namespace assay
