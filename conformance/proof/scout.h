// Finds out which ways through a kernel its shapes take, by running a build that records them.
#pragma once

#include "conformance/proof/subjects.h"
#include "conformance/runner/case_runner.h"

namespace assay {

// The steps from one block to another that a call took, each as a number. It is empty if the call
// was not made or had no answer.
using Route = std::vector<std::size_t>;

std::vector<Route> routes_of(const std::vector<ShapeToProve>& smallest_first,
                             const ChannelFactory& open_scout, Seconds timeout);

}  // namespace assay
