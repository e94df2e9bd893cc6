// Predicts the wrong answers of SVDF, in LiteRT and TFLite Micro.
#pragma once

#include "vectors/runtimes/prediction.h"

namespace assay::runtimes {

// Whether both outputs are those of a step in wrapping 32-bit integers, with no activation.
bool svdf_step(const Case& valid, const Computed& got);

}  // namespace assay::runtimes
