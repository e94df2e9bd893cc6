#pragma once

#include "reference/core/op.h"

namespace assay::tfl::sub {

const OpDescriptor& descriptor();

}  // namespace assay::tfl::sub
