// Predicts the wrong answers of XNNPACK: the library in Debian 12, and that in LiteRT.
#pragma once

#include "vectors/runtimes/prediction.h"

namespace assay::runtimes::xnnpack {

// Either convolution, where SAME needs less padding than none.
bool negatively_padded(const Case& valid, const Computed& got);

// FULLY_CONNECTED keeps each int4 weight in the high half of a byte, so its sums have 28 bits.
Predicate int4_wrap();

// An f32 exponential is a power of two plus a correction, and a subnormal correction is flushed.
Predicate flushed_exponential();

}  // namespace assay::runtimes::xnnpack
