// The kernel that `assay init` writes: the loop of the op's pattern, around its arithmetic.
#pragma once

#include <string>

#include "reference/frame/op.h"

namespace assay::derive {

// Throws Underivable if no loop is known for the op's pattern, or no C for its arithmetic.
std::string starter_kernel(const OpDescriptor& op, const frame::Form& form);

}  // namespace assay::derive
