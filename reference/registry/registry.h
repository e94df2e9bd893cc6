#pragma once

#include "reference/core/op.h"

namespace assay {

// Every op of reference/ops/manifest.txt, in its order.
OpCatalog all_ops();

}  // namespace assay
