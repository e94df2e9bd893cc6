// The loops of a starter whose elements fold a window of x: a pool or a convolution.
#pragma once

#include <string>

#include "reference/core/case.h"
#include "tools/deriver/c_steps.h"

namespace assay::derive {

// For channel c of the pixel at row i and column j of one image.
TermLoop taps_loop(const Case& example);

// Stores `element`, an expression of x, i, j and c, for each element of the output y.
std::string pixels_loop(const std::string& element);

}  // namespace assay::derive
