#include "vectors/cases/affine/generators.h"

#include "reference/ops/affine/simplify/descriptor.h"
#include "vectors/cases/affine/traits.h"

namespace assay::affine::simplify {

OpGenerators generators() {
  return map_generators<descriptor>(/*divisor=*/1, simplifying_faults());
}

}  // namespace assay::affine::simplify
