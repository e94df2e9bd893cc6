// The float32 arithmetic that reaches a lane, without the host's.
#pragma once

namespace assay {

// Of finite operands, rounded to nearest even.
float single_product(float a, float b);

// exp(x), with x kept within 200 of 0, and with at most this relative error. No math library.
inline constexpr double kExponentialError = 0x1p-43;
double double_exponential(double x);

// Correctly rounded. MPFR decides where that one is too close to a tie.
float single_exponential(float x);

}  // namespace assay
