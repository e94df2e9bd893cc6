#pragma once

#include "conformance/backends/adapter/window.h"
#include "conformance/backends/simd/routines/filter/filter.h"

namespace assay::simd {

// The weights are [1, kh, kw, O]. The result must have lanes.
adapter::Kernel depthwise_kernel(const adapter::Window& window, std::ptrdiff_t multiplier,
                                 const Filter& filter);

}  // namespace assay::simd
