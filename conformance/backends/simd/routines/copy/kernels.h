#pragma once

#include "conformance/backends/simd/loops.h"

namespace assay::simd {

// The steps of the source and of the destination, in bytes.
using CopyLoops = Loops<2>;

// The innermost loop of every copy.
inline CopyLoops bytes_of_an_element(std::size_t size) {
  CopyLoops loops;
  loops.add_outer({static_cast<std::ptrdiff_t>(size), {1, 1}});
  return loops;
}

void copy_bytes(const CopyLoops& loops, const void* from, void* to);

}  // namespace assay::simd
