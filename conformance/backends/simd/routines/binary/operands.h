// Two operands that broadcast.
#pragma once

#include "assay/kit.h"
#include "conformance/backends/simd/loops.h"

namespace assay::simd {

// Steps are in elements. Those of the innermost loop are 0 or 1.
struct BinaryOperands {
  Loops<2> loops;
  const void* a;
  const void* b;
  void* y;
};

// The result must have lanes.
Loops<2> broadcast_loops(const assay_tensor& a, const assay_tensor& b, const assay_tensor& y);

}  // namespace assay::simd
