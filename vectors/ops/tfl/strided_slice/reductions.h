#pragma once

#include <vector>

#include "reference/core/case.h"

namespace assay::tfl::strided_slice {

std::vector<Case> reductions(const Case& valid);

}  // namespace assay::tfl::strided_slice
