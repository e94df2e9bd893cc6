#pragma once

#include "vectors/faults/fault.h"

namespace assay::tfl::strided_slice {

Faults index_faults();
Faults mask_faults();
Faults copy_faults();

}  // namespace assay::tfl::strided_slice
