#pragma once

#include "vectors/cases/op_generators.h"

namespace assay::tfl::sub {

// Where real runtimes go wrong.
std::vector<Predicate> departures();

}  // namespace assay::tfl::sub
