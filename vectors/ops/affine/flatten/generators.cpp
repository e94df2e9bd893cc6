#include "vectors/cases/affine/generators.h"

#include "reference/ops/affine/flatten/descriptor.h"
#include "vectors/cases/affine/traits.h"

namespace assay::affine::flatten {

OpGenerators generators() { return map_generators<descriptor>(/*divisor=*/2, flattening_faults()); }

}  // namespace assay::affine::flatten
