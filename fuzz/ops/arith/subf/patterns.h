#pragma once

#include "fuzz/family/op_generators.h"

namespace assay::arith::subf {

std::vector<Predicate> real_faults();

}  // namespace assay::arith::subf
