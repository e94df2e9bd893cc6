#include <cmath>

#include "conformance/backends/simd/routines/table/operator.h"

namespace assay::simd {
namespace {

adapter::Kernel prepare_elu(assay_call* call) {
  return real_table_kernel(call, [](float v) { return v < 0 ? std::expm1(v) : v; });
}

}  // namespace

assay_op tfl_elu() {
  return {.name = "tfl.elu", .run = adapter::run_in_steps<prepare_elu>, .types = "i8"};
}

}  // namespace assay::simd
