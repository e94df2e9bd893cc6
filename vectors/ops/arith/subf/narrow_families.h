// Families for faults that need one exponent gap, one bit, one binade or one lane.
#pragma once

#include "vectors/cases/family.h"

namespace assay::arith::subf {

Families narrow_families();

}  // namespace assay::arith::subf
