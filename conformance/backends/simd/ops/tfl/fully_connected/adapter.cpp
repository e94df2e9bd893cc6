#include <cmath>
#include <utility>

#include "conformance/backends/adapter/shapes.h"
#include "conformance/backends/simd/routines/filter.h"
#include "conformance/backends/simd/routines/sums/dense.h"

namespace assay::simd {
namespace {

// With one weight scale, TFLite checks the bias's, and rounds the product of scales to f32.
Multiplier per_tensor_multiplier(const assay_call* call) {
  const float x = call->inputs[0].scale;
  const float w = call->inputs[1].scale;
  const double y = call->outputs[0].scale;
  const assay_tensor* bias = adapter::optional_input(call, 2);
  if (bias && bias->scale_count == 1) {
    adapter::require(std::abs(double{x} * w - bias->scale) / y <= 0.02,
                     "the bias's scale is not the product of the others");
  }
  return multiplier_for(element_of(call->outputs[0]), x * w / y);
}

adapter::Kernel prepare_fully_connected(assay_call* call) {
  adapter::require_operands(call, 2, 3);
  const assay_tensor& w = call->inputs[1];
  const std::vector<std::int32_t> shape = adapter::fully_connected_shape(call);
  Scaling scaling = filter_scaling(call, w.shape[0], assay_attr_text(call, "quantized_bias_type"));
  if (w.scale_count == 1) {
    adapter::require(std::in_range<std::int8_t>(w.zero_point), "the zero point of w is outside i8");
    scaling.multipliers.assign(w.shape[0], per_tensor_multiplier(call));
  }
  if (!adapter::shape_result(call, shape)) return nullptr;
  const auto rows = static_cast<std::ptrdiff_t>(call->inputs[0].count / w.shape[1]);
  const Terms terms = filter_terms(call, w.shape[0], Channels::one_after_another, w.zero_point);
  return layer_kernel(DenseSums(matrix_window(rows, w.shape[1]), 1, terms), terms, scaling);
}

}  // namespace

assay_op tfl_fully_connected() {
  return {.name = "tfl.fully_connected",
          .run = adapter::run_in_steps<prepare_fully_connected>,
          .types = kFilterTypes};
}

}  // namespace assay::simd
