#include "vectors/cases/affine/generators.h"

#include "reference/ops/affine/apply/descriptor.h"
#include "vectors/cases/affine/traits.h"

namespace assay::affine::apply {

OpGenerators generators() { return map_generators<descriptor>(/*divisor=*/4, folding_faults()); }

}  // namespace assay::affine::apply
