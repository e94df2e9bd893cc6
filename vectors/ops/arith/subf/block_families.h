#pragma once

#include "vectors/cases/family.h"

namespace assay::arith::subf {

Families block_families();

}  // namespace assay::arith::subf
