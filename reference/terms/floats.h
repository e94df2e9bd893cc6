// Floating point in terms, for any format. The evaluator and Z3 both run this very code, so no
// proof rests on a solver's theory of floats.
#pragma once

#include "reference/numeric/rounding.h"
#include "reference/terms/term.h"

namespace assay::terms {

// Unless it is a NaN or infinite, its magnitude is significand * 2^exponent. The lowest bit of a
// significand may stand for all that was lost below it.
struct Real {
  Term is_zero() const { return equal(significand, 0) && !is_nan && !is_infinite; }

  Term is_negative;
  Term significand;
  Term exponent;
  Term is_nan = 0;
  Term is_infinite = 0;
};

Real unpack(Term code, const FloatFormat& format);

struct Packed {
  Term code;
  Term has_no_code;  // such as a NaN in a format without one
};

// Past the largest value comes infinity, or else NaN, or else the largest value.
Packed pack(Real x, const FloatFormat& format, Rounding rounding = Rounding::to_nearest_even);

// On two of one format. A zero sum has the sign that it has when rounding to nearest.
Real sum(const Real& a, const Real& b);
Real product(const Real& a, const Real& b);
Real quotient(const Real& a, const Real& b);
// Of the quotient rounded toward zero.
Real remainder(const Real& a, const Real& b, const FloatFormat& format);

Real from_integer(Term x, bool is_signed);

struct Truncated {
  Term value;
  Term is_out_of_range;
};
Truncated to_integer(const Real& x, int width, bool is_signed);

// A signed number that is ordered as the values are, with both zeros at 0.
Term rank(Term code, const FloatFormat& format);

// A NaN keeps its payload. A format without -0 has the same code for both zeros.
Packed negate(Term code, const FloatFormat& format);

// Some NaN of the format, whatever the bits.
Term as_nan(Term bits, const FloatFormat& format);

// The same code, but that an f80 gets the leading bit which goes with its exponent.
Term canonical(Term code, const FloatFormat& format);

}  // namespace assay::terms
