// Two operands that broadcast.
#pragma once

#include "conformance/backends/adapter/operator.h"
#include "conformance/backends/simd/loops.h"

namespace assay::simd {

// Steps are in elements. Those of the innermost loop are 0 or 1.
struct BinaryOperands {
  Loops<2> loops;
  const void* a;
  const void* b;
  void* y;
};

using RowsKernel = std::function<void(const BinaryOperands&)>;

// Shapes the result. If the second operand is one constant byte, the results come from a table.
adapter::Kernel binary_kernel(assay_call* call, const RowsKernel& kernel);

// The result must have lanes.
Loops<2> broadcast_loops(const assay_tensor& a, const assay_tensor& b, const assay_tensor& y);

}  // namespace assay::simd
