#include <algorithm>

#include "conformance/backends/adapter/call.h"
#include "conformance/backends/adapter/operator.h"
#include "conformance/backends/simd/routines/copy/permutation.h"

namespace assay::simd {
namespace {

adapter::Kernel prepare_transpose(assay_call* call) {
  adapter::require_operands(call, 2, 2);
  const assay_tensor& x = call->inputs[0];
  const assay_tensor& perm = call->inputs[1];
  adapter::require(adapter::has_type(call->outputs[0], x.type) && adapter::has_type(perm, "i32"),
                   "no kernel for these types");
  adapter::require(perm.rank == 1 && perm.count == x.rank, "perm must have an entry for each axis");
  std::vector<std::size_t> axes;
  std::vector<std::int32_t> shape;
  for (const std::int32_t given : std::span(static_cast<const std::int32_t*>(perm.data), x.rank)) {
    const std::size_t axis = adapter::axis_of(x, given);
    adapter::require(std::ranges::count(axes, axis) == 0, "perm names an axis twice");
    axes.push_back(axis);
    shape.push_back(x.shape[axis]);
  }
  if (!adapter::shape_result(call, shape)) return nullptr;
  return [loops = permuting_loops(adapter::shape_of(x), axes, x.element_size)](
             const adapter::Buffers& at) { copy_bytes(loops, at.a, at.y); };
}

}  // namespace

assay_op tfl_transpose() {
  return {.name = "tfl.transpose", .run = adapter::run_in_steps<prepare_transpose>};
}

}  // namespace assay::simd
