// An op of MLIR as an op of the suite. A case gives its properties as text, and its operands as
// tensors: one of rank 0 is a scalar, and any other a vector.
#pragma once

#include "reference/core/op.h"
#include "reference/ir/definition.h"

namespace assay::ir {

// One for each definition, in their order.
std::span<const OpDescriptor> all_described();

// The types must have at most 128 bits. Operands are left at 0.
Case case_of(const Operation& op);

}  // namespace assay::ir
