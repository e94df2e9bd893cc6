// The backend `simd` for the one instruction set that it was compiled for.
#include <hwy/targets.h>

#include <string>

#include "assay/host.h"
#include "conformance/backends/simd/backend.h"

#ifdef __ARM_FEATURE_SVE
#include <arm_sve.h>
#endif

namespace {

// The machine's. Highway uses only as much of a vector as is a power of two.
std::uint64_t vector_bits() {
#ifdef __ARM_FEATURE_SVE
  return 8 * svcntb();
#else
  return 128;
#endif
}

}  // namespace

int main() {
  const std::string name = std::string("simd (") + hwy::TargetName(HWY_STATIC_TARGET) + ", " +
                           std::to_string(vector_bits()) + " bits)";
  const assay_backend backend = assay::simd::make_backend(name.c_str(), HWY_STATIC_TARGET);
  return assay_serve_stdio(&backend);
}
