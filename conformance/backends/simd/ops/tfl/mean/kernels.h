#pragma once

#include "conformance/backends/simd/loops.h"
#include "conformance/backends/simd/routines/quantized.h"

namespace assay::simd {

struct Reduction {
  Element type;
  Loops<2> loops = {};   // over x and the sums, whose step is 0 on an axis that is reduced
  bool is_long = false;  // the sums of integers are doubles, and not i32
};

// Adds each element of x to its sum.
void add_up(const Reduction& reduction, const void* x, void* sums);

}  // namespace assay::simd
