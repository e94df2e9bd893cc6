#pragma once

#include "fuzz/family/op_generators.h"

namespace assay::arith::subf {

std::vector<Predicate> real_faults();
std::vector<Slip> common_slips();

}  // namespace assay::arith::subf
