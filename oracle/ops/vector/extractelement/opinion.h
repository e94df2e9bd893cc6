// A second opinion on vector.extractelement, from Eigen's indexing. Lanes are moved as bytes, so
// every bit of a NaN survives.
#pragma once

#include "oracle/opinion/opinion.h"

namespace assay::opinion {

// `position` is null when there is none. One that is out of range gives poison, which any bits
// refine: the result is computed, and zero.
Opinion extractelement(const Operand& vector, const Operand* position);

}  // namespace assay::opinion
