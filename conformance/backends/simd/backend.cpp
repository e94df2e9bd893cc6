#include "conformance/backends/simd/backend.h"

#include <hwy/detect_targets.h>

#include <array>

#include "conformance/backends/simd/digest/digest.h"
#include "conformance/backends/simd/ops/arith/subf/adapter.h"
#include "conformance/backends/simd/ops/tfl/strided_slice/adapter.h"
#include "conformance/backends/simd/ops/tfl/sub/adapter.h"
#include "conformance/backends/simd/ops/vector/extractelement/adapter.h"

namespace assay::simd {
namespace {

constexpr std::array<assay_op, 4> kOps{{
    {.name = "tfl.sub", .run = run_sub},
    {.name = "tfl.strided_slice", .run = run_strided_slice},
    {.name = "arith.subf", .run = run_subf, .types = "f16 bf16 f32 f64", .limits = "rounding=0"},
    {.name = "vector.extractelement", .run = run_extractelement},
}};

auto digest_for([[maybe_unused]] std::int64_t target) {
#if HWY_ARCH_X86_64
  if (target <= HWY_AVX3) return digest_avx3;
  if (target <= HWY_AVX2) return digest_avx2;
#endif
  return digest_baseline;
}

}  // namespace

assay_backend make_backend(const char* name, std::int64_t target) {
  return {.name = name, .ops = kOps.data(), .op_count = kOps.size(), .digest = digest_for(target)};
}

}  // namespace assay::simd
