#include "conformance/backends/simd/ops/tfl/strided_slice/slice.h"

#include "conformance/backends/simd/routines/copy/kernels.h"

namespace assay::simd {

void copy_slice(std::span<const SlicedAxis> axes, std::size_t element_size, const void* x,
                void* y) {
  const auto* first = static_cast<const std::byte*>(x);
  auto x_step = static_cast<std::ptrdiff_t>(element_size);
  std::ptrdiff_t y_step = x_step;
  CopyLoops loops = bytes_of_an_element(element_size);
  for (std::size_t i = axes.size(); i-- > 0;) {
    loops.add_outer({axes[i].count, {axes[i].stride * x_step, y_step}});
    first += axes[i].first * x_step;
    x_step *= axes[i].extent;
    y_step *= axes[i].count;
  }
  copy_bytes(loops, first, y);
}

}  // namespace assay::simd
