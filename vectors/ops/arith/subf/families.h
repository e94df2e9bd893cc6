#pragma once

#include "vectors/cases/family.h"

namespace assay::arith::subf {

Families families();
Case arbitrary(Random& random);

}  // namespace assay::arith::subf
