// The families of the affine ops differ only in their sizes.
#pragma once

#include "reference/affine/expr.h"
#include "vectors/cases/family.h"

namespace assay::affine {

// For an op with an input, the case also gets points. `divisor` shrinks the standard counts.
Families map_families(const OpDescriptor& op, std::size_t divisor);
Case arbitrary_case(const OpDescriptor& op, Random& random);

}  // namespace assay::affine
