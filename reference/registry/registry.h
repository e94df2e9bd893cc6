#pragma once

#include "reference/core/op.h"

namespace assay {

// Every op of reference/ops/manifest.txt, in its order, and then MLIR's other ops.
OpCatalog all_ops();

}  // namespace assay
