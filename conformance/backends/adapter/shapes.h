// The checks and result shapes of the ops that have weights or broadcast.
#pragma once

#include <vector>

#include "conformance/backends/adapter/window.h"

namespace assay::adapter {

inline std::int32_t extent_from_end(const assay_tensor& tensor, std::size_t position) {
  return position < tensor.rank ? tensor.shape[tensor.rank - 1 - position] : 1;
}

inline std::vector<std::int32_t> broadcast_shape(const assay_tensor& a, const assay_tensor& b) {
  std::vector<std::int32_t> shape(std::max(a.rank, b.rank));
  for (std::size_t position = 0; position < shape.size(); ++position) {
    const std::int32_t of_a = extent_from_end(a, position);
    const std::int32_t of_b = extent_from_end(b, position);
    require(of_a == of_b || of_a == 1 || of_b == 1, "the shapes do not broadcast");
    shape[shape.size() - 1 - position] = of_a == 1 ? of_b : of_a;
  }
  return shape;
}

inline std::ptrdiff_t convolution_groups(const Window& window, const assay_tensor& w) {
  const std::ptrdiff_t groups = window.channels / w.shape[3];
  require(groups > 0 && window.channels % w.shape[3] == 0 && w.shape[0] % groups == 0,
          "the channels do not make whole groups");
  return groups;
}

// CONV_2D alone insists on it.
inline void require_symmetric(const assay_tensor& w) {
  for (const std::int32_t zero : std::span(w.zero_points, w.scale_count))
    require(zero == 0, "the zero points of w must be 0");
}

inline std::ptrdiff_t depth_multiplier(const Window& window, const assay_tensor& w) {
  require(w.shape[0] == 1, "the first extent of w must be 1");
  require(window.channels > 0 && w.shape[3] % window.channels == 0,
          "the output channels are no multiple of x's");
  return w.shape[3] / window.channels;
}

inline std::vector<std::int32_t> fully_connected_shape(assay_call* call) {
  const assay_tensor& x = call->inputs[0];
  const assay_tensor& w = call->inputs[1];
  require(w.rank == 2 && w.count > 0, "w must have rank 2, and must not be empty");
  if (assay_attr_int(call, "keep_num_dims") == 0)
    return {static_cast<std::int32_t>(x.count / w.shape[1]), w.shape[0]};
  require(x.rank > 0 && x.shape[x.rank - 1] == w.shape[1], "the last extents of x and w differ");
  std::vector<std::int32_t> shape(x.shape, x.shape + x.rank);
  shape.back() = w.shape[0];
  return shape;
}

// Null if there is none.
inline const std::int32_t* bias_of(const assay_call* call, std::size_t channels) {
  const assay_tensor* bias = optional_input(call, 2);
  if (!bias) return nullptr;
  require(has_type(*bias, "i32") && bias->count == channels,
          "the bias must have an i32 for each output channel");
  return static_cast<const std::int32_t*>(bias->data);
}

}  // namespace assay::adapter
