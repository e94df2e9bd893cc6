#include <cstring>

#include "conformance/backends/adapter/operator.h"
#include "conformance/backends/simd/routines/copy/kernels.h"

namespace assay::simd {
namespace {

std::int64_t padding_at(const assay_tensor& paddings, std::size_t index) {
  const std::int64_t padding = adapter::has_type(paddings, "i64")
                                   ? static_cast<const std::int64_t*>(paddings.data)[index]
                                   : static_cast<const std::int32_t*>(paddings.data)[index];
  adapter::require(padding >= 0 && padding <= INT32_MAX, "a padding is negative or too large");
  return padding;
}

adapter::Kernel prepare_pad(assay_call* call) {
  adapter::require_operands(call, 2, 2);
  const assay_tensor& x = call->inputs[0];
  const assay_tensor& paddings = call->inputs[1];
  adapter::require(adapter::has_type(call->outputs[0], x.type) &&
                       (adapter::has_type(paddings, "i32") || adapter::has_type(paddings, "i64")),
                   "no kernel for these types");
  adapter::require(
      paddings.rank == 2 && std::cmp_equal(paddings.shape[0], x.rank) && paddings.shape[1] == 2,
      "the paddings must have the shape [rank of x, 2]");
  std::vector<std::int32_t> shape;
  for (std::size_t axis = 0; axis < x.rank; ++axis) {
    shape.push_back(static_cast<std::int32_t>(padding_at(paddings, 2 * axis) + x.shape[axis] +
                                              padding_at(paddings, 2 * axis + 1)));
  }
  if (!adapter::shape_result(call, shape)) return nullptr;

  CopyLoops loops = bytes_of_an_element(x.element_size);
  auto x_size = static_cast<std::ptrdiff_t>(x.element_size);
  std::ptrdiff_t y_size = x_size;
  std::ptrdiff_t origin = 0;
  for (std::size_t axis = x.rank; axis-- > 0;) {
    if (x.count > 0) loops.add_outer({x.shape[axis], {x_size, y_size}});
    origin += padding_at(paddings, 2 * axis) * y_size;
    x_size *= x.shape[axis];
    y_size *= shape[axis];
  }
  // Only a type of one byte has a zero point. To fill all is faster than to fill many small gaps.
  return [=, zero = x.zero_point](const adapter::Buffers& at) {
    std::memset(at.y, zero, y_size);
    if (x_size > 0) copy_bytes(loops, at.a, static_cast<std::byte*>(at.y) + origin);
  };
}

}  // namespace

assay_op tfl_pad() { return {.name = "tfl.pad", .run = adapter::run_in_steps<prepare_pad>}; }

}  // namespace assay::simd
