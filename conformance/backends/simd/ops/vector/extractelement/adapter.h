#pragma once

#include "assay/kit.h"

namespace assay::simd {

// The whole operator. A position out of range gives zero bits.
assay_status run_extractelement(assay_call* call);

}  // namespace assay::simd
