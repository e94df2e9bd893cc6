// Predicts the wrong answers of TFLite Micro.
#pragma once

#include "vectors/runtimes/prediction.h"

namespace assay::runtimes::tflm {

bool slice(const Case& valid, const Computed& got);

// The three ops at a rank whose shapes overrun each other on the stack. What lies where is that of
// the build for x86-64 on PyPI.
bool deep_add(const Case& valid, const Computed& got);
bool deep_sub_or_mul(const Case& valid, const Computed& got);

}  // namespace assay::runtimes::tflm
