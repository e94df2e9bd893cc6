#pragma once

#include "assay/kit.h"

namespace assay::simd {

// The whole operator: it checks the case, and derives shape and parameters for itself.
assay_status run_sub(assay_call* call);

}  // namespace assay::simd
