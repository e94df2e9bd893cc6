#include <cmath>

#include <utility>
#include "conformance/backends/adapter/shapes.h"
#include "conformance/backends/simd/routines/filter/dense.h"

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
  return i8_multiplier_of(x * w / y);
}

adapter::Kernel prepare_fully_connected(assay_call* call) {
  adapter::require_operands(call, 2, 3);
  const assay_tensor& w = call->inputs[1];
  const std::vector<std::int32_t> shape = adapter::fully_connected_shape(call);
  Filter filter = filter_of(call, 0);
  if (w.scale_count == 1) {
    adapter::require(std::in_range<std::int8_t>(w.zero_point), "the zero point of w is outside i8");
    filter.multipliers.assign(w.shape[0], per_tensor_multiplier(call));
    filter.w_zero = w.zero_point;
  }
  if (!adapter::shape_result(call, shape)) return nullptr;
  // It is a 1x1 convolution of an image with a pixel for each row of x.
  const auto rows = static_cast<std::ptrdiff_t>(call->inputs[0].count / w.shape[1]);
  const adapter::Window window{1, adapter::with_outputs({1, 1}, false),
                               adapter::with_outputs({rows, 1}, false), w.shape[1]};
  return dense_kernel(window, 1, filter);
}

}  // namespace

assay_op tfl_fully_connected() {
  return {.name = "tfl.fully_connected",
          .run = adapter::run_in_steps<prepare_fully_connected>,
          .types = kFilterTypes};
}

}  // namespace assay::simd
