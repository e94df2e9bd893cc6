#pragma once

#include "reference/core/op.h"

namespace assay::affine::apply {

const OpDescriptor& descriptor();

}  // namespace assay::affine::apply
