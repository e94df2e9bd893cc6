// What calling an operator has in common in every release.
#pragma once

#include <xnnpack.h>

#include <memory>

#include "conformance/backends/xnnpack/library.h"

namespace assay::xnnpack {

using Owner = std::shared_ptr<xnn_operator>;

template <typename Create, typename... Arguments>
Owner create(Create function, Arguments... arguments) {
  xnn_operator_t made = nullptr;
  adapter::require(function(arguments..., &made) == xnn_status_success,
                   "creating the operator failed");
  return {made, xnn_delete_operator};
}

// Buffers with their types.
template <typename From, typename To = From>
struct Typed {
  explicit Typed(const adapter::Buffers& at)
      : a(static_cast<const From*>(at.a)),
        b(static_cast<const From*>(at.b)),
        y(static_cast<To*>(at.y)) {}

  const From* a;
  const From* b;
  To* y;
};

// Setting up is part of the preparation, and is repeated only for other buffers.
template <typename From, typename To = From, typename SetUp>
adapter::Kernel kernel_for(const Owner& op, const SetUp& set_up) {
  return [=, bound = adapter::Buffers{}](const adapter::Buffers& at) mutable {
    if (at.a != bound.a || at.b != bound.b || at.y != bound.y) {
      adapter::require(set_up(Typed<From, To>(at)) == xnn_status_success,
                       "setting the operator up failed");
      bound = at;
    }
    adapter::require(xnn_run_operator(op.get(), nullptr) == xnn_status_success,
                     "xnn_run_operator failed");
  };
}

inline std::uint32_t u32(std::ptrdiff_t value) { return static_cast<std::uint32_t>(value); }
inline std::int8_t zero_i8(Scale scale) { return static_cast<std::int8_t>(scale.zero); }
inline std::int8_t bound_i8(float real, Scale y) { return Bounds::quantized<std::int8_t>(real, y); }

// As TFLite's delegate asks for it.
inline std::uint32_t padding_flag(const Image& image) {
  return image.pads_to_same ? XNN_FLAG_TENSORFLOW_SAME_PADDING : 0;
}

// `later` are the arguments that a release has after the flags.
template <typename Create, typename WeightScales, typename... Later>
Owner create_convolution(Create function, WeightScales weight_scales, const WeightedSum& sum,
                         const Image& image, Groups groups, Later... later) {
  const adapter::Window& window = image.window;
  const std::uint32_t layout = groups.is_depthwise ? XNN_FLAG_DEPTHWISE_CONVOLUTION : 0;
  return create(function, 0U, 0U, 0U, 0U, u32(window.rows.taps), u32(window.columns.taps),
                u32(window.rows.stride), u32(window.columns.stride), u32(window.rows.dilation),
                u32(window.columns.dilation), groups.count, window.channels / groups.count,
                sum.outputs / groups.count, window.channels, sum.outputs, zero_i8(sum.x),
                sum.x.step, weight_scales, sum.weights, sum.bias, zero_i8(sum.y), sum.y.step,
                bound_i8(sum.bounds.low, sum.y), bound_i8(sum.bounds.high, sum.y),
                layout | padding_flag(image), later...);
}

template <typename Create, typename... Later>
Owner create_fully_connected(Create function, const WeightedSum& sum, std::size_t depth,
                             Later... later) {
  return create(function, depth, sum.outputs, depth, sum.outputs, zero_i8(sum.x), sum.x.step,
                sum.weight_scales[0], sum.weights, sum.bias, zero_i8(sum.y), sum.y.step,
                bound_i8(sum.bounds.low, sum.y), bound_i8(sum.bounds.high, sum.y), 0U, later...);
}

}  // namespace assay::xnnpack
