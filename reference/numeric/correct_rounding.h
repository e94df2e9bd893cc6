// What exp and the other functions of a math library share on the way to a correctly rounded f32.
#pragma once

#include <mpfr.h>

namespace assay {

using MpfrFunction = int (*)(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding);

// Rounded to odd, which keeps a second rounding right, also for a subnormal f32.
double value_by_mpfr(MpfrFunction function, double x);

// Of a finite x, with ties to even.
float rounded_to_single(double x);

}  // namespace assay
