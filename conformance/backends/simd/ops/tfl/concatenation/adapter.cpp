#include <algorithm>
#include <numeric>

#include "conformance/backends/adapter/call.h"
#include "conformance/backends/adapter/operator.h"
#include "conformance/backends/simd/routines/copy/kernels.h"

namespace assay::simd {
namespace {

std::vector<std::int32_t> joined_shape(assay_call* call, std::size_t axis) {
  const assay_tensor& first = call->inputs[0];
  std::vector<std::int32_t> shape(first.shape, first.shape + first.rank);
  std::int64_t extent = 0;
  for (const assay_tensor& x : std::span(call->inputs, call->input_count)) {
    adapter::require(adapter::has_type(call->outputs[0], x.type), "the types differ");
    adapter::require(x.rank == first.rank, "the ranks differ");
    extent += shape[axis] = x.shape[axis];
    adapter::require(std::ranges::equal(shape, adapter::shape_of(x)), "the shapes differ");
  }
  shape[axis] = static_cast<std::int32_t>(extent);
  return shape;
}

adapter::Kernel prepare_concatenation(assay_call* call) {
  adapter::require_operands(call, std::max<std::size_t>(call->input_count, 1), SIZE_MAX);
  adapter::require(std::string_view(assay_attr_text(call, "activation")) == "NONE",
                   "there must be no activation");
  const std::size_t axis = adapter::axis_of(call->inputs[0], assay_attr_int(call, "axis"));
  const std::vector<std::int32_t> shape = joined_shape(call, axis);
  if (!adapter::shape_result(call, shape)) return nullptr;
  const std::ptrdiff_t rows =
      std::accumulate(shape.data(), &shape[axis], std::ptrdiff_t{1}, std::multiplies());
  const auto row_size = [rows](const assay_tensor& tensor) {
    return static_cast<std::ptrdiff_t>(assay_data_size(&tensor)) / rows;
  };
  // Buffers has room for only two inputs, so it reads them all where they are now.
  return [=, inputs = std::vector(call->inputs, call->inputs + call->input_count),
          pitch = row_size(call->outputs[0])](const adapter::Buffers& at) {
    auto* y = static_cast<std::byte*>(at.y);
    for (const assay_tensor& x : inputs) {
      if (x.count == 0) continue;
      CopyLoops loops = bytes_of_an_element(row_size(x));
      loops.add_outer({rows, {row_size(x), pitch}});
      copy_bytes(loops, x.data, y);
      y += row_size(x);
    }
  };
}

}  // namespace

assay_op tfl_concatenation() {
  return {.name = "tfl.concatenation", .run = adapter::run_in_steps<prepare_concatenation>};
}

}  // namespace assay::simd
