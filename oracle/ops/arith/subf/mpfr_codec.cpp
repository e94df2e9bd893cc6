#include "oracle/ops/arith/subf/mpfr_codec.h"

#include <gmp.h>
#include <mpfr.h>

#include "oracle/ops/arith/subf/formats.h"
#include "oracle/ops/arith/subf/rounding.h"

namespace assay::opinion::subf {

MpfrCodec::MpfrCodec(const Format& format) : format_(format) { mpz_init(significand_); }

MpfrCodec::~MpfrCodec() { mpz_clear(significand_); }

void MpfrCodec::decode(Code code, mpfr_ptr value) {
  const int width = format_.fraction_bits;
  const bool negative = (code & bit(format_.sign_place())) != 0;
  const int exponent = format_.exponent_of(code);
  const Code fraction = code & ones(width);
  const Code magnitude = static_cast<Code>(exponent) << width | fraction;
  if (format_.has_infinity() && magnitude == infinite_magnitude()) {
    mpfr_set_inf(value, negative ? -1 : 1);
  } else if (magnitude > largest_magnitude() ||
             (format_.encoding == Encoding::nan_at_negative_zero && code == nan())) {
    mpfr_set_nan(value);
  } else {
    const bool subnormal = exponent == 0 && format_.encoding != Encoding::power_of_two;
    const Code significand = subnormal ? fraction : bit(width) + fraction;
    const int scale = (subnormal ? 1 : exponent) - format_.bias - width;
    mpz_import(significand_, 1, -1, sizeof significand, 0, 0, &significand);
    mpfr_set_z_2exp(value, significand_, scale, MPFR_RNDN);
    if (negative) mpfr_neg(value, value, MPFR_RNDN);
  }
}

Code MpfrCodec::encode(mpfr_srcptr value, Rounding rounding) {
  if (mpfr_nan_p(value)) return nan();
  const bool negative = mpfr_signbit(value);
  const bool zero = mpfr_zero_p(value);
  if (format_.encoding == Encoding::power_of_two && (negative || zero)) return nan();
  if (zero) return pack(negative && format_.encoding != Encoding::nan_at_negative_zero, 0);
  if (mpfr_inf_p(value)) return pack(negative, infinite_magnitude());
  const Code magnitude = magnitude_of(value);
  return magnitude > largest_magnitude() ? overflow(negative, rounding) : pack(negative, magnitude);
}

Code MpfrCodec::magnitude_of(mpfr_srcptr value) {
  const int width = format_.fraction_bits;
  // MPFR hands over exactly precision() bits, of which the top one is set.
  const mpfr_exp_t exponent = mpfr_get_z_2exp(significand_, value) + width + format_.bias;
  Code significand = 0;
  mpz_export(&significand, nullptr, -1, sizeof significand, 0, 0, significand_);
  if (exponent < 1 && format_.encoding != Encoding::power_of_two)
    return significand >> (1 - exponent);
  return static_cast<Code>(exponent) << width | (significand & ones(width));
}

Code MpfrCodec::infinite_magnitude() const {
  return ones(format_.exponent_bits) << format_.fraction_bits;
}

Code MpfrCodec::largest_magnitude() const {
  if (format_.has_infinity()) return infinite_magnitude() - 1;
  const Code top = ones(format_.exponent_bits + format_.fraction_bits);
  const bool top_is_nan =
      format_.encoding == Encoding::nan_at_top || format_.encoding == Encoding::power_of_two;
  return top_is_nan ? top - 1 : top;
}

Code MpfrCodec::pack(bool negative, Code magnitude) const {
  const int width = format_.fraction_bits;
  const Code exponent = magnitude >> width;
  Code code = exponent << format_.exponent_place() | (magnitude & ones(width));
  if (format_.stores_lead() && exponent != 0) code |= bit(width);
  if (negative) code |= bit(format_.sign_place());
  return code;
}

Code MpfrCodec::nan() const {
  if (format_.has_infinity())
    return pack(false, infinite_magnitude() | bit(format_.fraction_bits - 1));
  if (format_.encoding == Encoding::nan_at_negative_zero) return pack(true, 0);
  return pack(false, largest_magnitude() + 1);
}

Code MpfrCodec::overflow(bool negative, Rounding rounding) const {
  const bool inward = rounding == Rounding::toward_zero ||
                      rounding == (negative ? Rounding::upward : Rounding::downward);
  if (inward || format_.encoding == Encoding::finite) return pack(negative, largest_magnitude());
  return format_.has_infinity() ? pack(negative, infinite_magnitude()) : nan();
}

}  // namespace assay::opinion::subf
