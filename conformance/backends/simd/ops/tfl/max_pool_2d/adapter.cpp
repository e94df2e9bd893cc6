#include "conformance/backends/simd/routines/pool/operator.h"

namespace assay::simd {
namespace {

adapter::Kernel prepare_max_pool_2d(assay_call* call) { return prepare_pool(call, max_pool); }

}  // namespace

assay_op tfl_max_pool_2d() {
  return {.name = "tfl.max_pool_2d", .run = adapter::run_in_steps<prepare_max_pool_2d>};
}

}  // namespace assay::simd
