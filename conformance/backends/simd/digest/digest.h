// The kit's digest, built for several instruction sets.
#pragma once

#include <cstdint>

#include "assay/kit.h"

namespace assay::simd {

// With the flags of the whole build. SSSE3 and SSE4 have nothing that xxHash would use.
std::uint64_t digest_baseline(const assay_swept_row* row);

// Only on x86.
std::uint64_t digest_avx2(const assay_swept_row* row);
std::uint64_t digest_avx3(const assay_swept_row* row);

}  // namespace assay::simd
