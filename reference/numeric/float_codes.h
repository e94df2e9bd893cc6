// Hides how the 18 formats lay out their codes, so that arithmetic is written once.
#pragma once

#include "reference/numeric/float_format.h"
#include "reference/numeric/word.h"

namespace assay {

// Magnitudes are numbered as IEEE numbers them, whatever the format: 0 is zero, then come the
// subnormals, and the bits above the fraction count binades.
template <Wordlike W>
struct SignMagnitude {
  W sign;  // 1 if negative
  W magnitude;
};

// W is unsigned, and at least as wide as the format and as its significand plus four bits.
// The format must outlive this.
template <Wordlike W>
class FloatCodes {
 public:
  explicit constexpr FloatCodes(const FloatFormat& format)
      : format_(format),
        fraction_mask_(ones(format.fraction_bits)),
        magnitude_mask_(ones(format.magnitude_bits())),
        all_ones_(ones(format.exponent_bits + format.fraction_bits)),
        largest_(find_largest()),
        canonical_nan_(find_canonical_nan()) {}

  constexpr const FloatFormat& format() const { return format_; }

  constexpr SignMagnitude<W> decode(W code) const {
    if (format_.exponent_only) return {W(0), code + W(1)};
    const W sign = code >> W(format_.magnitude_bits());
    if (!format_.stores_leading_bit) return {sign, code & magnitude_mask_};
    const W field = (code & magnitude_mask_) >> W(format_.exponent_position());
    return {sign, field << W(format_.fraction_bits) | (code & fraction_mask_)};
  }

  // The magnitude may be one past the largest, which is infinity, or else NaN, or else the largest.
  // A format that lacks zero or a sign gives NaN for them; one that lacks only -0 gives +0.
  constexpr W encode(const SignMagnitude<W>& x) const {
    if (format_.non_finite == NonFinite::ieee) return lay_out(x);
    const auto is_zero = x.magnitude == W(0);
    if (format_.exponent_only)
      return select(is_zero || x.sign == W(1), canonical_nan_, x.magnitude - W(1));
    const W beyond =
        format_.non_finite == NonFinite::none ? lay_out({x.sign, largest_}) : canonical_nan_;
    const W code = select(largest_ < x.magnitude, beyond, lay_out(x));
    return format_.non_finite == NonFinite::nan_is_negative_zero ? select(is_zero, W(0), code)
                                                                 : code;
  }

  // False only for an f80 whose leading bit does not go with its exponent.
  constexpr auto is_canonical(W code) const {
    return !format_.stores_leading_bit || encode(decode(code)) == code;
  }

  // The magnitude of the largest finite value. Infinity, where there is one, comes next.
  constexpr W largest() const { return largest_; }

  constexpr auto is_infinite(const SignMagnitude<W>& x) const {
    return x.magnitude == largest() + W(1) && format_.non_finite == NonFinite::ieee;
  }

  constexpr auto is_nan(const SignMagnitude<W>& x) const {
    const auto is_negative_zero = x.sign == W(1) && x.magnitude == W(0);
    return (largest() < x.magnitude && !is_infinite(x)) ||
           (is_negative_zero && format_.non_finite == NonFinite::nan_is_negative_zero);
  }

  // Not for a format without NaN.
  constexpr W canonical_nan() const { return canonical_nan_; }

 private:
  static constexpr W ones(int count) { return power_of_two<W>(count) - W(1); }

  constexpr W lay_out(const SignMagnitude<W>& x) const {
    const W sign = x.sign << W(format_.magnitude_bits());
    if (!format_.stores_leading_bit) return sign | x.magnitude;
    const W field = x.magnitude >> W(format_.fraction_bits);
    const W leading_bit = select(field == W(0), W(0), W(1));
    return sign | (field << W(1) | leading_bit) << W(format_.fraction_bits) |
           (x.magnitude & fraction_mask_);
  }

  constexpr W find_largest() const {
    if (format_.exponent_only) return all_ones_;
    switch (format_.non_finite) {
      case NonFinite::ieee: return all_ones_ - power_of_two<W>(format_.fraction_bits);
      case NonFinite::nan_is_all_ones: return all_ones_ - W(1);
      default: return all_ones_;
    }
  }

  constexpr W find_canonical_nan() const {
    if (format_.non_finite == NonFinite::ieee) {
      return lay_out({W(0), largest() + W(1) + power_of_two<W>(format_.fraction_bits - 1)});
    }
    return format_.non_finite == NonFinite::nan_is_all_ones ? all_ones_ : all_ones_ + W(1);
  }

  const FloatFormat& format_;
  W fraction_mask_;
  W magnitude_mask_;
  W all_ones_;  // in the exponent and the fraction
  W largest_;
  W canonical_nan_;
};

}  // namespace assay
