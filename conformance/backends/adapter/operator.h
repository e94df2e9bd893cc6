// An operator in two steps, as a runtime has it: prepared once, and run on any buffers.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "assay/kit.h"

namespace assay::adapter {

// The first two inputs and the result. Weights, bias and shape are read when it is prepared.
struct Buffers {
  const void* a;
  const void* b;
  void* y;
};

// Empty if there is nothing to compute.
using Kernel = std::function<void(const Buffers&)>;

// It ends a preparation, and never passes `run_in_steps`.
struct Rejection : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

inline void require(bool holds, const char* why) {
  if (!holds) throw Rejection(why);
}

// Those beyond `least` may be absent.
inline void require_operands(const assay_call* call, std::size_t least, std::size_t most) {
  require(call->input_count >= least && call->input_count <= most && call->output_count == 1,
          "the number of operands is wrong");
  for (const assay_tensor& input : std::span(call->inputs, least))
    require(input.type != nullptr, "an input is absent");
}

inline const assay_tensor* optional_input(const assay_call* call, std::size_t index) {
  return index < call->input_count && call->inputs[index].type ? &call->inputs[index] : nullptr;
}

inline bool has_type(const assay_tensor& tensor, std::string_view type) {
  return tensor.type == type;
}

// A negative one counts from the end.
inline std::size_t axis_of(const assay_tensor& tensor, std::int64_t axis) {
  const auto rank = static_cast<std::int64_t>(tensor.rank);
  require(axis >= -rank && axis < rank, "an axis is outside the rank");
  return axis < 0 ? axis + rank : axis;
}

// Gives the result its shape, and says whether there are lanes to fill.
inline bool shape_result(assay_call* call, std::span<const std::int32_t> shape) {
  return assay_shape_output(call, 0, shape.size(), shape.data()) && call->outputs[0].count > 0;
}

// An op's `run`. If its `user` points to a Kernel, that keeps the prepared one, to be timed.
template <Kernel (*prepare)(assay_call*)>
assay_status run_in_steps(assay_call* call) {
  try {
    Kernel kernel = prepare(call);
    const assay_tensor* second = optional_input(call, 1);
    if (kernel)
      kernel({call->inputs[0].data, second ? second->data : nullptr, call->outputs[0].data});
    if (call->user) *static_cast<Kernel*>(call->user) = std::move(kernel);
    return ASSAY_OK;
  } catch (const Rejection& rejection) {
    return assay_reject(call, rejection.what());
  }
}

}  // namespace assay::adapter
