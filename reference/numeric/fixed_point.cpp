#include "reference/numeric/fixed_point.h"

#include <bit>

#include "reference/numeric/float_format.h"

namespace assay {

Multiplier<std::int64_t> encode_multiplier(double ratio) {
  const BinaryNumber exact = *value_of(kDouble, std::bit_cast<std::uint64_t>(ratio));
  constexpr int kPrecision = kDouble.fraction_bits + 1;
  auto significand =
      rounding_shift<std::int64_t>(static_cast<std::int64_t>(exact.significand), kPrecision - 31);
  std::int64_t exponent = exact.exponent + kPrecision;
  if (significand == power_of_two<std::int64_t>(31)) {
    significand /= 2;
    ++exponent;
  }
  if (exponent < -31) return {0, 0};
  return {significand, exponent};
}

std::int64_t round_half_away(double x) {
  const auto whole = static_cast<std::int64_t>(x);
  const double rest = x - static_cast<double>(whole);
  if (rest >= 0.5) return whole + 1;
  if (rest <= -0.5) return whole - 1;
  return whole;
}

std::int64_t round_half_even(double x) {
  const std::int64_t away = round_half_away(x);
  const double excess = static_cast<double>(away) - x;
  const bool is_odd_tie = (excess == 0.5 || excess == -0.5) && away % 2 != 0;
  return is_odd_tie ? static_cast<std::int64_t>(x) : away;
}

}  // namespace assay
