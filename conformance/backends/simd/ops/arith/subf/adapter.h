#pragma once

#include "assay/kit.h"

namespace assay::simd {

// The whole operator, to nearest even. The IEEE result suits every fastmath flag.
assay_status run_subf(assay_call* call);

}  // namespace assay::simd
