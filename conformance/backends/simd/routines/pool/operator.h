// The two pools differ only in their kernels.
#pragma once

#include "conformance/backends/simd/routines/pool/kernels.h"
#include "conformance/backends/simd/routines/quantized.h"

namespace assay::simd {

inline adapter::Kernel prepare_pool(assay_call* call, decltype(&max_pool) kernel) {
  adapter::require_operands(call, 1, 1);
  adapter::require(adapter::has_type(call->inputs[0], "i8"), "x must be i8");
  adapter::require(adapter::has_type(call->outputs[0], "i8"), "the output must be i8");
  const OutputRange range = range_of(call->outputs[0], activation_bounds(call));
  const Pool pool{adapter::pool_window(call), static_cast<std::int8_t>(range.low),
                  static_cast<std::int8_t>(range.high)};
  if (!adapter::shape_result(call, pool.window.result_shape(call->inputs[0].shape[3])))
    return nullptr;
  return [=](const adapter::Buffers& at) {
    kernel(pool, static_cast<const std::int8_t*>(at.a), static_cast<std::int8_t*>(at.y));
  };
}

}  // namespace assay::simd
