// Ops in their own syntax, as people write them.
#pragma once

#include "reference/ir/operation.h"

namespace assay::ir {

// One line. It is in the generic form if MLIR's releases do not agree on the op's syntax.
std::string custom_line(const Operation& valid);

// For a function that has only known ops, all valid.
std::string custom_text(const Operation& function);

}  // namespace assay::ir
