// xxHash picks its instructions from the compiler's flags, once for a file. So it is the build, and
// not Highway, that compiles this for each instruction set, under the name that it defines.
#include "conformance/backends/simd/digest/digest.h"

#include "assay/xxh3.h"

namespace assay::simd {

std::uint64_t ASSAY_DIGEST_NAME(const assay_swept_row* row) { return assay_xxh3_digest(row); }

}  // namespace assay::simd
