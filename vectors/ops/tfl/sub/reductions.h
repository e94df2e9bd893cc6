#pragma once

#include <vector>

#include "reference/core/case.h"

namespace assay::tfl::sub {

std::vector<Case> reductions(const Case& valid);

}  // namespace assay::tfl::sub
