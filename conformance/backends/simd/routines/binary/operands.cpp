#include "conformance/backends/simd/routines/binary/operands.h"

#include "conformance/backends/adapter/shapes.h"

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

}  // namespace assay::simd
