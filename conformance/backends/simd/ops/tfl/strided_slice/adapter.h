#pragma once

#include "assay/kit.h"

namespace assay::simd {

// The whole operator: it checks the case, and derives the shape for itself.
assay_status run_strided_slice(assay_call* call);

}  // namespace assay::simd
