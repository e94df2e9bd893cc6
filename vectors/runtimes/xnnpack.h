// Predicts the wrong answers of the XNNPACK library in Debian 12.
#pragma once

#include "vectors/runtimes/prediction.h"

namespace assay::runtimes::xnnpack {

// Either convolution, where SAME needs less padding than none.
bool negatively_padded(const Case& valid, const Computed& got);

}  // namespace assay::runtimes::xnnpack
