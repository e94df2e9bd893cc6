// Finds out which ways through a kernel its shapes take, by running a build that records them.
#pragma once

#include "conformance/proof/subjects.h"
#include "conformance/runner/case_runner.h"

namespace assay {

struct Route {
  // From one block to another, each as a number. None if the call was not made or had no answer.
  std::vector<std::size_t> steps;
  bool is_excluded = false;  // by one of the kernel's own conditions
};

std::vector<Route> routes_of(const std::vector<ShapeToProve>& smallest_first,
                             const ChannelFactory& open_scout, Seconds timeout);

}  // namespace assay
