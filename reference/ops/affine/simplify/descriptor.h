#pragma once

#include "reference/core/op.h"

namespace assay::affine::simplify {

const OpDescriptor& descriptor();

}  // namespace assay::affine::simplify
