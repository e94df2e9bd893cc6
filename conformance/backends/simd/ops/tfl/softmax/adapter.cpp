#include <algorithm>
#include <cmath>

#include "conformance/backends/adapter/call.h"
#include "conformance/backends/adapter/operator.h"
#include "conformance/backends/simd/ops/tfl/softmax/kernels.h"

namespace assay::simd {
namespace {

adapter::Kernel prepare_softmax(assay_call* call) {
  adapter::require_operands(call, 1, 1);
  const assay_tensor& x = call->inputs[0];
  const Affine y = i8_affine(call->outputs[0]);
  adapter::require(x.rank > 0, "x is a scalar");
  adapter::require(y.zero == INT8_MIN && std::abs(y.scale - 0x1p-8F) <= 0.001F * 0x1p-8F,
                   "the output must have scale 1/256 and zero point -128");
  const double ratio = double{assay_attr_float(call, "beta")} * i8_affine(x).scale * 0x1p26;
  adapter::require(ratio >= 0, "beta is negative");
  if (!adapter::shape_result(call, adapter::shape_of(x))) return nullptr;
  return [table = exponentials(multiplier_of(std::clamp<double>(ratio, 1, INT32_MAX))),
          count = x.count, row = x.shape[x.rank - 1]](const adapter::Buffers& at) {
    const auto* from = static_cast<const std::int8_t*>(at.a);
    for (std::size_t i = 0; i < count; i += row)
      softmax_row(table, from + i, static_cast<std::int8_t*>(at.y) + i, row);
  };
}

}  // namespace

assay_op tfl_softmax() {
  return {.name = "tfl.softmax", .run = adapter::run_in_steps<prepare_softmax>};
}

}  // namespace assay::simd
