#pragma once

#include "fuzz/family/family.h"

namespace assay::arith::subf {

Families block_families();

}  // namespace assay::arith::subf
