#pragma once

#include "conformance/backends/adapter/window.h"
#include "conformance/backends/simd/routines/filter/filter.h"

namespace assay::simd {

// The weights are [O, kh, kw, I]. The result must have lanes.
adapter::Kernel dense_kernel(const adapter::Window& window, std::ptrdiff_t groups,
                             const Filter& filter);

}  // namespace assay::simd
