#include <cmath>

#include "conformance/backends/simd/routines/table/operator.h"

namespace assay::simd {
namespace {

adapter::Kernel prepare_tanh(assay_call* call) {
  if (Activation(call).type != Element::ui8) return sigmoid_kernel(call, true);
  return real_table_kernel(call, [](float v) { return static_cast<float>(std::tanh(double{v})); });
}

}  // namespace

assay_op tfl_tanh() {
  return {.name = "tfl.tanh", .run = adapter::run_in_steps<prepare_tanh>, .types = "i8 ui8 i16"};
}

}  // namespace assay::simd
