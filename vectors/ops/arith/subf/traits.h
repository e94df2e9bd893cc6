#pragma once

#include "vectors/cases/traits.h"

namespace assay::arith::subf {

Traits traits();

}  // namespace assay::arith::subf
