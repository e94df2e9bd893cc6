#pragma once

#include "fuzz/family/family.h"

namespace assay::arith::subf {

Families families();
Case arbitrary(Random& random);

}  // namespace assay::arith::subf
