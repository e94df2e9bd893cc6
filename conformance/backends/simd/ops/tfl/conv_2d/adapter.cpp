#include "conformance/backends/adapter/shapes.h"
#include "conformance/backends/simd/routines/filter.h"
#include "conformance/backends/simd/routines/sums/dense.h"

namespace assay::simd {
namespace {

adapter::Kernel prepare_conv_2d(assay_call* call) {
  adapter::require_operands(call, 2, 3);
  const assay_tensor& w = call->inputs[1];
  const adapter::Window window = adapter::convolution_window(call);
  const std::ptrdiff_t groups = adapter::convolution_groups(window, w);
  const Scaling scaling =
      filter_scaling(call, w.shape[0], assay_attr_text(call, "quantized_bias_type"));
  adapter::require_symmetric(w);
  if (!adapter::shape_result(call, window.result_shape(w.shape[0]))) return nullptr;
  const Terms terms = filter_terms(call, w.shape[0], Channels::one_after_another);
  return layer_kernel(DenseSums(window, groups, terms), terms, scaling);
}

}  // namespace

assay_op tfl_conv_2d() {
  return {
      .name = "tfl.conv_2d", .run = adapter::run_in_steps<prepare_conv_2d>, .types = kFilterTypes};
}

}  // namespace assay::simd
