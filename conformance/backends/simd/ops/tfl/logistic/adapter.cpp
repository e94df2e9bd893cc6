#include <cmath>

#include "conformance/backends/simd/routines/table/operator.h"

namespace assay::simd {
namespace {

adapter::Kernel prepare_logistic(assay_call* call) {
  const Activation op(call);
  adapter::require(op.y.scale == (op.type == Element::i16 ? 0x1p-15F : 0x1p-8F) &&
                       op.y.zero == (op.type == Element::i8 ? INT8_MIN : 0),
                   "the output must span the real values from 0 to 1");
  if (op.type != Element::ui8) return sigmoid_kernel(call, false);
  return real_table_kernel(call, [](float v) { return 1 / (1 + std::exp(-v)); });
}

}  // namespace

assay_op tfl_logistic() {
  return {.name = "tfl.logistic",
          .run = adapter::run_in_steps<prepare_logistic>,
          .types = "i8 ui8 i16"};
}

}  // namespace assay::simd
