#pragma once

#include "reference/core/op.h"

namespace assay::vector::extractelement {

const OpDescriptor& descriptor();

}  // namespace assay::vector::extractelement
