#include "conformance/backends/simd/routines/binary/operands.h"

#include <numeric>

#include "conformance/backends/adapter/shapes.h"
#include "conformance/backends/simd/routines/table/kernels.h"

namespace assay::simd {

Loops<2> broadcast_loops(const assay_tensor& a, const assay_tensor& b, const assay_tensor& y) {
  Loops<2> loops;
  std::ptrdiff_t a_step = 1;
  std::ptrdiff_t b_step = 1;
  for (std::size_t position = 0; position < y.rank; ++position) {
    const std::int32_t of_a = adapter::extent_from_end(a, position);
    const std::int32_t of_b = adapter::extent_from_end(b, position);
    loops.add_outer(
        {adapter::extent_from_end(y, position), {of_a == 1 ? 0 : a_step, of_b == 1 ? 0 : b_step}});
    a_step *= of_a;
    b_step *= of_b;
  }
  return loops;
}

adapter::Kernel binary_kernel(assay_call* call, const RowsKernel& kernel) {
  const assay_tensor& a = call->inputs[0];
  const assay_tensor& b = call->inputs[1];
  if (!adapter::shape_result(call, adapter::broadcast_shape(a, b))) return nullptr;
  ByteTable levels;
  if (!b.constant || assay_data_size(&b) != 1 || a.count <= levels.size()) {
    return [kernel, loops = broadcast_loops(a, b, call->outputs[0])](const adapter::Buffers& at) {
      kernel({loops, at.a, at.b, at.y});
    };
  }
  std::iota(levels.begin(), levels.end(), 0);
  Loops<2> loops;
  loops.add_outer({std::ssize(levels), {1, 0}});
  ByteTable table;
  kernel({loops, levels.data(), b.data, table.data()});
  return [table, count = static_cast<std::ptrdiff_t>(a.count)](const adapter::Buffers& at) {
    look_up(table, static_cast<const std::uint8_t*>(at.a), static_cast<std::uint8_t*>(at.y), count);
  };
}

}  // namespace assay::simd
