// The kernel that `assay init` writes: the loop of the op's pattern, around its arithmetic.
#pragma once

#include <string>

#include "reference/frame/op.h"

namespace assay::derive {

// Throws Underivable unless the op is elementwise, or a gather whose parameters give its walks.
std::string starter_kernel(const OpDescriptor& op, const frame::Form& form);

}  // namespace assay::derive
