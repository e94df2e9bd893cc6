// Predicts the wrong answers of LiteRT's own kernels, and of its XNNPACK delegate.
#pragma once

#include "vectors/runtimes/prediction.h"

namespace assay::runtimes::litert {

bool slice(const Case& valid, const Computed& got);
bool delegated_slice(const Case& valid, const Computed& got);

// ADD, SUB or MUL with a constant of one lane taken for a scalar.
bool with_scalar_constant(const Case& valid, const Computed& got);
// MAX_POOL_2D with an empty result.
bool empty_max_pool(const Case& valid, const Computed& got);

}  // namespace assay::runtimes::litert
