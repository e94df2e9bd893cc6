#pragma once

#include <vector>

#include "vectors/cases/op_generators.h"

namespace assay::tfl::add {

// Where real kernels are known to part from the reference.
std::vector<Predicate> departures();

}  // namespace assay::tfl::add
