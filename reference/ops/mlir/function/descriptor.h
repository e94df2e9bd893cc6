#pragma once

#include "reference/core/op.h"
#include "reference/ir/operation.h"

namespace assay::mlir::function {

const OpDescriptor& descriptor();

Case case_of(const ir::Operation& function);
ir::Operation function_in(const Case& valid);

}  // namespace assay::mlir::function
