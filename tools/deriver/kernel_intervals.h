#pragma once

#include <vector>

#include "reference/lane/program.h"

namespace assay::derive {

// Of each node, over all cases that a bare kernel gets unasked, in which every `fits` holds.
std::vector<frame::Interval> intervals_for_a_kernel(const frame::Program& program);

}  // namespace assay::derive
