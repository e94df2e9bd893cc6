#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace assay::simd {

struct SlicedAxis {
  std::int64_t extent;
  std::int64_t first;
  std::int64_t stride;
  std::int64_t count;  // at least 1
};

void copy_slice(std::span<const SlicedAxis> axes, std::size_t element_size, const void* x, void* y);

}  // namespace assay::simd
