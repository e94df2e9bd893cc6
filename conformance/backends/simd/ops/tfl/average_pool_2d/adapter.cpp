#include "conformance/backends/simd/routines/pool/operator.h"

namespace assay::simd {
namespace {

adapter::Kernel prepare_average_pool_2d(assay_call* call) {
  return prepare_pool(call, average_pool);
}

}  // namespace

assay_op tfl_average_pool_2d() {
  return {.name = "tfl.average_pool_2d", .run = adapter::run_in_steps<prepare_average_pool_2d>};
}

}  // namespace assay::simd
