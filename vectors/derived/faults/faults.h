#pragma once

#include "vectors/faults/fault.h"

namespace assay::derived {

// One for each mutant of a declared op's arithmetic, named OP.STEP-SLIP.
Faults mutant_faults(const OpDescriptor& op);

// Slips of the loops and the addresses, named OP.SLIP, for an op that has none written by hand.
Faults loop_faults(const OpDescriptor& op);

}  // namespace assay::derived
