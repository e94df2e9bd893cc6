#pragma once

#include "reference/core/op.h"

namespace assay::tfl::strided_slice {

const OpDescriptor& descriptor();

}  // namespace assay::tfl::strided_slice
