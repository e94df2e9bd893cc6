#pragma once

#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "conformance/backends/simd/routines/copy/kernels.h"

namespace assay::simd {

// Axis i of the copy is axis axes[i] of a tensor with that shape, which must have elements.
inline CopyLoops permuting_loops(std::span<const std::int32_t> shape,
                                 const std::vector<std::size_t>& axes, std::size_t element_size) {
  const auto size = static_cast<std::ptrdiff_t>(element_size);
  CopyLoops loops = bytes_of_an_element(element_size);
  std::ptrdiff_t to_step = size;
  for (std::size_t i = axes.size(); i-- > 0;) {
    const auto inner = shape.subspan(axes[i] + 1);
    const std::ptrdiff_t step =
        std::accumulate(inner.begin(), inner.end(), size, std::multiplies());
    loops.add_outer({shape[axes[i]], {step, to_step}});
    to_step *= shape[axes[i]];
  }
  return loops;
}

}  // namespace assay::simd
