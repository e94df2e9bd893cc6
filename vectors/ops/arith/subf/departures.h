#pragma once

#include "vectors/cases/op_generators.h"

namespace assay::arith::subf {

// Where real compilers and libraries go wrong.
std::vector<Predicate> departures();

}  // namespace assay::arith::subf
