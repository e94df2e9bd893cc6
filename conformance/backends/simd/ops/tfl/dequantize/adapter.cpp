#include "conformance/backends/adapter/call.h"
#include "conformance/backends/adapter/operator.h"
#include "conformance/backends/simd/routines/lanewise/kernels.h"

namespace assay::simd {
namespace {

adapter::Kernel prepare_dequantize(assay_call* call) {
  adapter::require_operands(call, 1, 1);
  const Stretches x = i8_stretches(call->inputs[0], call->inputs[0]);
  adapter::require(adapter::has_type(call->outputs[0], "f32"), "the result must be f32");
  if (!adapter::shape_result(call, adapter::shape_of(call->inputs[0]))) return nullptr;
  return [x, count = call->inputs[0].count](const adapter::Buffers& at) {
    for (std::size_t i = 0; i < count; i += x.lanes)
      dequantize_i8(static_cast<const std::int8_t*>(at.a) + i, static_cast<float*>(at.y) + i,
                    x.lanes, x.affines[i / x.lanes % x.affines.size()]);
  };
}

}  // namespace

assay_op tfl_dequantize() {
  return {.name = "tfl.dequantize", .run = adapter::run_in_steps<prepare_dequantize>};
}

}  // namespace assay::simd
