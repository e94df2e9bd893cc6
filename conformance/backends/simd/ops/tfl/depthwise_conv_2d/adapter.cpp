#include "conformance/backends/adapter/shapes.h"
#include "conformance/backends/simd/routines/filter.h"
#include "conformance/backends/simd/routines/sums/depthwise.h"

namespace assay::simd {
namespace {

adapter::Kernel prepare_depthwise_conv_2d(assay_call* call) {
  adapter::require_operands(call, 2, 3);
  const assay_tensor& w = call->inputs[1];
  const adapter::Window window = adapter::convolution_window(call);
  const std::ptrdiff_t multiplier = adapter::depth_multiplier(window, w);
  const Scaling scaling = filter_scaling(call, w.shape[3], "INT64");
  if (!adapter::shape_result(call, window.result_shape(w.shape[3]))) return nullptr;
  const Terms terms = filter_terms(call, w.shape[3], Channels::in_turns);
  return layer_kernel(DepthwiseSums(with_a_lone_column_turned(window), multiplier, terms), terms,
                      scaling);
}

}  // namespace

assay_op tfl_depthwise_conv_2d() {
  return {.name = "tfl.depthwise_conv_2d",
          .run = adapter::run_in_steps<prepare_depthwise_conv_2d>,
          .types = kFilterTypes};
}

}  // namespace assay::simd
