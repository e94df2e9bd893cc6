// The float32 arithmetic that reaches a lane, without the host's.
#pragma once

namespace assay {

// Of finite operands, rounded to nearest even.
float single_product(float a, float b);

// exp(x), good to about 50 bits, with x kept within 200 of 0. No math library.
double double_exponential(double x);

// The same, rounded.
float single_exponential(float x);

}  // namespace assay
