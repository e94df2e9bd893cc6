#include "reference/numeric/float_format.h"

#include <algorithm>

namespace assay {
namespace {

int smallest_normal_field(const FloatFormat& format) { return format.exponent_only ? 0 : 1; }

Bits magnitude_code(const FloatFormat& format, Bits field, Bits fraction) {
  const Bits leading_bit = format.stores_leading_bit && field != 0 ? 1 : 0;
  return field << format.exponent_position() | leading_bit << format.fraction_bits | fraction;
}

// x / 2^shift to the nearest integer, ties to even.
Bits round_off(Bits x, int shift) {
  if (shift <= 0) return x << -shift;
  if (shift > bit_length(x)) return 0;
  const Bits kept = x >> shift;
  const Bits dropped = x & low_bits(shift);
  const Bits half = Bits{1} << (shift - 1);
  return kept + (dropped > half || (dropped == half && (kept & 1) != 0) ? 1 : 0);
}

std::optional<Bits> nearest_magnitude(const FloatFormat& format, const BinaryNumber& number) {
  if (number.significand == 0) return format.exponent_only ? std::nullopt : std::optional<Bits>(0);
  const int top = number.exponent + bit_length(number.significand) - 1;
  int field = std::max(top + format.bias, smallest_normal_field(format));
  const int last_place = field - format.bias - format.fraction_bits;
  Bits significand = round_off(number.significand, last_place - number.exponent);
  if (significand >> format.fraction_bits == 2) {
    significand >>= 1;
    ++field;
  }
  if (significand >> format.fraction_bits == 0) {
    if (format.exponent_only) return std::nullopt;
    field = 0;
  }
  if (field >= 1 << format.exponent_bits) return format.infinity();
  const Bits code = magnitude_code(format, field, significand & low_bits(format.fraction_bits));
  return format.is_nan(code) ? format.infinity() : code;
}

}  // namespace

std::optional<Bits> FloatFormat::infinity() const {
  if (non_finite != NonFinite::ieee) return std::nullopt;
  return magnitude_code(*this, low_bits(exponent_bits), 0);
}

std::optional<Bits> FloatFormat::canonical_nan() const {
  switch (non_finite) {
    case NonFinite::ieee: return *infinity() | Bits{1} << (fraction_bits - 1);
    case NonFinite::nan_is_all_ones: return magnitude_mask();
    case NonFinite::nan_is_negative_zero: return sign_mask();
    case NonFinite::none: break;
  }
  return std::nullopt;
}

bool FloatFormat::lies_within(Bits code, Bits low, Bits high) const {
  const auto place = [&](Bits one) {
    const auto size = static_cast<__int128>(one & magnitude_mask());
    return (one & sign_mask()) != 0 ? -size : size;
  };
  return !is_nan(code) && place(low) <= place(code) && place(code) <= place(high);
}

bool FloatFormat::is_nan(Bits code) const {
  switch (non_finite) {
    case NonFinite::ieee: return (code & magnitude_mask()) > *infinity();
    case NonFinite::nan_is_all_ones: return (code & magnitude_mask()) == magnitude_mask();
    case NonFinite::nan_is_negative_zero: return code == sign_mask();
    case NonFinite::none: break;
  }
  return false;
}

std::optional<Bits> FloatFormat::greatest_below_nans() const {
  return non_finite == NonFinite::nan_is_all_ones ? magnitude_mask() - 1 : infinity();
}

std::optional<Bits> nearest_code(const FloatFormat& format, const BinaryNumber& number) {
  if (number.negative && format.exponent_only) return std::nullopt;
  const std::optional<Bits> magnitude = nearest_magnitude(format, number);
  if (!magnitude || !number.negative) return magnitude;
  const Bits code = *magnitude | format.sign_mask();
  return format.is_nan(code) ? magnitude : code;  // where -0 is the NaN, zero has no sign
}

std::optional<BinaryNumber> value_of(const FloatFormat& format, Bits code) {
  const Bits magnitude = code & format.magnitude_mask();
  if (format.is_nan(code) || magnitude == format.infinity()) return std::nullopt;
  const int field = static_cast<int>(magnitude >> format.exponent_position());
  const Bits leading_bit = field >= smallest_normal_field(format) ? 1 : 0;
  return BinaryNumber{
      .negative = (code & format.sign_mask()) != 0,
      .significand = leading_bit << format.fraction_bits | (code & low_bits(format.fraction_bits)),
      .exponent =
          std::max(field, smallest_normal_field(format)) - format.bias - format.fraction_bits};
}

}  // namespace assay
