// Converts between the codes of a float type and MPFR's numbers.
#pragma once

#include <gmp.h>
#include <mpfr.h>

#include "oracle/ops/arith/subf/formats.h"
#include "oracle/ops/arith/subf/rounding.h"

namespace assay::opinion::subf {

class MpfrCodec {
 public:
  explicit MpfrCodec(const Format& format);
  MpfrCodec(const MpfrCodec&) = delete;
  MpfrCodec& operator=(const MpfrCodec&) = delete;
  ~MpfrCodec();

  mpfr_prec_t precision() const { return format_.fraction_bits + 1; }

  // Exact, given that `value` has precision() bits.
  void decode(Code code, mpfr_ptr value);

  // `value` has precision() bits and is a multiple of the least positive number, as every rounded
  // difference is. `rounding` only decides what becomes of a value beyond the largest.
  Code encode(mpfr_srcptr value, Rounding rounding);

 private:
  // A magnitude is the exponent field followed by the fraction, so it is ordered as the values are.
  Code magnitude_of(mpfr_srcptr value);
  Code infinite_magnitude() const;
  Code largest_magnitude() const;
  Code pack(bool negative, Code magnitude) const;
  Code nan() const;
  Code overflow(bool negative, Rounding rounding) const;

  Format format_;
  mpz_t significand_;
};

}  // namespace assay::opinion::subf
