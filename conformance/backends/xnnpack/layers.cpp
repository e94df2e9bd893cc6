#include "conformance/backends/xnnpack/layers.h"

#include "conformance/backends/adapter/call.h"
#include "conformance/backends/adapter/shapes.h"
#include "conformance/backends/xnnpack/operands.h"

namespace assay::xnnpack {
namespace {

using adapter::Kernel;
using adapter::require;

WeightedSum weighted_sum(assay_call* call, std::size_t outputs) {
  const assay_tensor& w = call->inputs[1];
  require(adapter::has_type(w, "i8") && w.scale_count > 0, "the weights must be quantized i8");
  require(w.scale_count == 1 || w.scale_count == outputs,
          "w must have one scale, or one for each output channel");
  return {.x = scale_of(call->inputs[0]),
          .weight_scales = {w.scales, w.scale_count},
          .weights = static_cast<const std::int8_t*>(w.data),
          .bias = adapter::bias_of(call, outputs),
          .outputs = outputs,
          .y = scale_of(call->outputs[0]),
          .bounds = bounds_of(call)};
}

// The library is asked first, so that it is the one to refuse an invalid case.
Kernel with_result(Kernel kernel, assay_call* call, std::span<const std::int32_t> shape) {
  return adapter::shape_result(call, shape) ? std::move(kernel) : nullptr;
}

Kernel convolve(assay_call* call, const adapter::Window& window, std::ptrdiff_t groups,
                std::int32_t outputs, bool is_depthwise) {
  return with_result(
      convolution_kernel(weighted_sum(call, outputs), {window, adapter::pads_to_same(call)},
                         {static_cast<std::uint32_t>(groups), is_depthwise}),
      call, window.result_shape(outputs));
}

Kernel conv_2d(assay_call* call) {
  adapter::require_operands(call, 2, 3);
  const adapter::Window window = adapter::convolution_window(call);
  const assay_tensor& w = call->inputs[1];
  adapter::require_symmetric(w);
  return convolve(call, window, adapter::convolution_groups(window, w), w.shape[0], false);
}

Kernel depthwise_conv_2d(assay_call* call) {
  adapter::require_operands(call, 2, 3);
  const adapter::Window window = adapter::convolution_window(call);
  const std::ptrdiff_t outputs =
      window.channels * adapter::depth_multiplier(window, call->inputs[1]);
  return convolve(call, window, window.channels, static_cast<std::int32_t>(outputs), true);
}

Kernel fully_connected(assay_call* call) {
  adapter::require_operands(call, 2, 3);
  const std::vector<std::int32_t> shape = adapter::fully_connected_shape(call);
  const assay_tensor& w = call->inputs[1];
  const std::size_t depth = w.shape[1];
  return with_result(
      fully_connected_kernel(weighted_sum(call, w.shape[0]), call->inputs[0].count / depth, depth),
      call, shape);
}

Kernel max_pool_2d(assay_call* call) {
  adapter::require_operands(call, 1, 1);
  const assay_tensor& x = call->inputs[0];
  require(adapter::has_type(x, "i8") && adapter::has_type(call->outputs[0], "i8"), "it takes i8");
  const adapter::Window window = adapter::pool_window(call);
  const assay_tensor& y = call->outputs[0];
  Kernel pool = max_pool_kernel({window, adapter::pads_to_same(call)}, {y.scale, y.zero_point},
                                bounds_of(call));
  if (!adapter::shape_result(call, window.result_shape(x.shape[3]))) return nullptr;
  // Beyond nine taps it reads its own output, past the end as it may. The kit allows that of
  // inputs.
  const std::size_t count = call->outputs[0].count;
  return [count, pool = std::move(pool), roomy = std::vector<std::int8_t>(count + over_read())](
             const adapter::Buffers& at) mutable {
    pool({at.a, nullptr, roomy.data()});
    std::copy_n(roomy.begin(), count, static_cast<std::int8_t*>(at.y));
  };
}

Kernel quantize(assay_call* call) {
  adapter::require_operands(call, 1, 1);
  const assay_tensor& x = call->inputs[0];
  require(adapter::has_type(x, "f32"), "it takes f32");
  return with_result(quantize_kernel(x.count, scale_of(call->outputs[0])), call,
                     adapter::shape_of(x));
}

Kernel dequantize(assay_call* call) {
  adapter::require_operands(call, 1, 1);
  const assay_tensor& x = call->inputs[0];
  require(adapter::has_type(call->outputs[0], "f32"), "it gives f32");
  return with_result(dequantize_kernel(x.count, scale_of(x)), call, adapter::shape_of(x));
}

}  // namespace

// The library takes no empty image, no pool of one tap, and ratios from 2^-32 to below 2^8.
// The profile follows the delegate, which leaves a rank above 6 to other kernels.
std::vector<assay_op> layer_ops() {
  constexpr const char* kFilterLimits = "elements>=1 least_ratio>=-32 greatest_ratio<=7";
  return {
      {"tfl.conv_2d", run_clamped<conv_2d>, "i8", kFilterLimits},
      {"tfl.depthwise_conv_2d", run_clamped<depthwise_conv_2d>, "i8", kFilterLimits},
      {"tfl.fully_connected", run_clamped<fully_connected>, "i8",
       "per_axis=0 weight_zero_point=0 least_ratio>=-32 greatest_ratio<=7"},
      {"tfl.max_pool_2d", run_clamped<max_pool_2d>, "i8", "elements>=1 filter_h>=2"},
      {"tfl.max_pool_2d", run_clamped<max_pool_2d>, "i8", "elements>=1 filter_w>=2"},
      {"tfl.quantize", adapter::run_in_steps<quantize>, "f32", "rank<=6 per_axis=0"},
      {"tfl.dequantize", adapter::run_in_steps<dequantize>, "i8", "rank<=6 per_axis=0"},
  };
}

}  // namespace assay::xnnpack
