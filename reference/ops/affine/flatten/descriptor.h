#pragma once

#include "reference/core/op.h"

namespace assay::affine::flatten {

const OpDescriptor& descriptor();

}  // namespace assay::affine::flatten
