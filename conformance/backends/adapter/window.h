// Where the taps of a convolution or a pool fall.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "conformance/backends/adapter/operator.h"

namespace assay::adapter {

// Tap j of output i reads position i * stride - padding + j * dilation.
struct Axis {
  std::ptrdiff_t size;
  std::ptrdiff_t taps;
  std::ptrdiff_t stride = 1;
  std::ptrdiff_t dilation = 1;
  std::ptrdiff_t outputs = 0;
  std::ptrdiff_t padding = 0;
};

struct Window {
  std::array<std::int32_t, 4> result_shape(std::int32_t depth) const {
    return {static_cast<std::int32_t>(batch), static_cast<std::int32_t>(rows.outputs),
            static_cast<std::int32_t>(columns.outputs), depth};
  }

  std::ptrdiff_t batch;
  Axis rows;
  Axis columns;
  std::ptrdiff_t channels;
};

inline bool pads_to_same(assay_call* call) {
  return std::string_view(assay_attr_text(call, "padding")) == "SAME";
}

inline Axis with_outputs(Axis axis, bool same) {
  for (const std::ptrdiff_t value : {axis.taps, axis.stride, axis.dilation})
    require(value > 0, "a stride, dilation or filter size is not positive");
  const std::ptrdiff_t span = (axis.taps - 1) * axis.dilation + 1;

  axis.outputs = (axis.size - (same ? 1 : span) + axis.stride) / axis.stride;
  require(axis.outputs >= 0, "an output size is negative");
  axis.padding =
      std::max<std::ptrdiff_t>((axis.outputs - 1) * axis.stride + span - axis.size, 0) / 2;
  return axis;
}

// Over the first input.
inline Window window_of(assay_call* call, std::array<std::int64_t, 2> taps,
                        std::array<std::int64_t, 2> dilations) {
  const assay_tensor& x = call->inputs[0];
  require(x.rank == 4, "x must have rank 4");
  const bool same = pads_to_same(call);
  return {x.shape[0],
          with_outputs({x.shape[1], taps[0], assay_attr_int(call, "stride_h"), dilations[0]}, same),
          with_outputs({x.shape[2], taps[1], assay_attr_int(call, "stride_w"), dilations[1]}, same),
          x.shape[3]};
}

inline Window pool_window(assay_call* call) {
  return window_of(call, {assay_attr_int(call, "filter_h"), assay_attr_int(call, "filter_w")},
                   {1, 1});
}

inline Window convolution_window(assay_call* call) {
  const assay_tensor& w = call->inputs[1];
  require(w.rank == 4 && w.count > 0, "w must have rank 4, and must not be empty");
  return window_of(call, {w.shape[1], w.shape[2]},
                   {assay_attr_int(call, "dilation_h"), assay_attr_int(call, "dilation_w")});
}

}  // namespace assay::adapter
