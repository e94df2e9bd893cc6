#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "reference/numeric/word.h"

namespace assay {

// Which codes of a format are not numbers.
enum class NonFinite {
  ieee,                  // the largest exponent holds the infinities and the NaNs
  nan_is_all_ones,       // no infinity
  nan_is_negative_zero,  // no infinity and no -0
  none,
};

// From the top bit down: sign, exponent, leading bit (f80 only), fraction.
struct FloatFormat {
  std::string_view name;
  int exponent_bits;
  int fraction_bits;
  int bias;
  NonFinite non_finite = NonFinite::ieee;
  bool stores_leading_bit = false;
  bool exponent_only = false;  // no sign, no zero, no subnormals

  constexpr int exponent_position() const { return fraction_bits + (stores_leading_bit ? 1 : 0); }
  constexpr int magnitude_bits() const { return exponent_position() + exponent_bits; }
  constexpr int width() const { return magnitude_bits() + (exponent_only ? 0 : 1); }
  constexpr Bits sign_mask() const { return exponent_only ? 0 : Bits{1} << magnitude_bits(); }
  constexpr Bits magnitude_mask() const { return (Bits{1} << magnitude_bits()) - 1; }

  std::optional<Bits> infinity() const;
  std::optional<Bits> canonical_nan() const;
  bool is_nan(Bits code) const;
  // The ends are included, and the two zeros are equal. A NaN lies nowhere.
  bool lies_within(Bits code, Bits low, Bits high) const;
  // The magnitude above which every code is a NaN, where there is one.
  std::optional<Bits> greatest_below_nans() const;
};

inline constexpr FloatFormat kHalf{"f16", 5, 10, 15};
inline constexpr FloatFormat kBrainFloat{"bf16", 8, 7, 127};
inline constexpr FloatFormat kSingle{"f32", 8, 23, 127};
inline constexpr FloatFormat kDouble{"f64", 11, 52, 1023};

inline constexpr std::array<FloatFormat, 18> kFloatFormats{{
    kHalf,
    kBrainFloat,
    {"tf32", 8, 10, 127},
    kSingle,
    kDouble,
    {"f80", 15, 63, 16383, NonFinite::ieee, /*stores_leading_bit=*/true},
    {"f128", 15, 112, 16383},
    {"f8E5M2", 5, 2, 15},
    {"f8E4M3", 4, 3, 7},
    {"f8E3M4", 3, 4, 3},
    {"f8E4M3FN", 4, 3, 7, NonFinite::nan_is_all_ones},
    {"f8E5M2FNUZ", 5, 2, 16, NonFinite::nan_is_negative_zero},
    {"f8E4M3FNUZ", 4, 3, 8, NonFinite::nan_is_negative_zero},
    {"f8E4M3B11FNUZ", 4, 3, 11, NonFinite::nan_is_negative_zero},
    {"f6E2M3FN", 2, 3, 1, NonFinite::none},
    {"f6E3M2FN", 3, 2, 3, NonFinite::none},
    {"f4E2M1FN", 2, 1, 1, NonFinite::none},
    {"f8E8M0FNU", 8, 0, 127, NonFinite::nan_is_all_ones, false, /*exponent_only=*/true},
}};

// The real number significand * 2^exponent.
struct BinaryNumber {
  bool negative = false;
  Bits significand = 0;
  int exponent = 0;
};

// The nearest code, ties to even. Past the largest value that is infinity; nothing if the format
// has none, or has no such sign. The significand must be below 2^126.
std::optional<Bits> nearest_code(const FloatFormat& format, const BinaryNumber& number);

// Nothing for a NaN or an infinity.
std::optional<BinaryNumber> value_of(const FloatFormat& format, Bits code);

}  // namespace assay
