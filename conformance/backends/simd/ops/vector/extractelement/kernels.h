#pragma once

#include <cstddef>

namespace assay::simd {

// Copies one of `count` lanes of 1, 2, 4, 8 or 16 bytes. The position must be in range.
void extract_lane(const void* lanes, std::size_t count, std::size_t element_size,
                  std::size_t position, void* y);

}  // namespace assay::simd
