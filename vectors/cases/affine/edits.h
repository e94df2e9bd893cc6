// The hooks that shrink and mutate a case's map.
#pragma once

#include <vector>

#include "reference/core/case.h"
#include "reference/random/random.h"

namespace assay::affine {

std::vector<Case> smaller_maps(const Case& valid);
Case with_map_mutated(Random& random, const Case& valid);

}  // namespace assay::affine
