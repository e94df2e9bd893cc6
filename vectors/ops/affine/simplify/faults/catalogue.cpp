#include "reference/core/concatenate.h"
#include "vectors/ops/affine/simplify/faults/rewriting.h"

namespace assay::affine::simplify {

Faults faults() { return concatenate(fold_faults(), cancelling_faults(), row_faults()); }

}  // namespace assay::affine::simplify
