#pragma once

#include "reference/core/op.h"

namespace assay::arith::subf {

const OpDescriptor& descriptor();

}  // namespace assay::arith::subf
