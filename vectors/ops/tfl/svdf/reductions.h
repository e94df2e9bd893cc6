// Smaller steps of SVDF. Each extent is in several tensors, which must change together.
#pragma once

#include <vector>

#include "reference/core/op.h"

namespace assay::tfl::svdf {

std::vector<Case> reductions(const Case& valid);
std::vector<Case> around_lane(const Case& valid, Place place);

}  // namespace assay::tfl::svdf
