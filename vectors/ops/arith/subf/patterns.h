#pragma once

#include "vectors/cases/op_generators.h"

namespace assay::arith::subf {

std::vector<Predicate> real_faults();

}  // namespace assay::arith::subf
