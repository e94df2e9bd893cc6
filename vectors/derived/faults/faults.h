#pragma once

#include "vectors/faults/fault.h"

namespace assay::derived {

// One for each mutant of a declared op's arithmetic, named OP.STEP-SLIP.
Faults mutant_faults(const OpDescriptor& op);

// Slips of the loops and the addresses, named OP.SLIP, for an op that has none written by hand.
Faults loop_faults(const OpDescriptor& op);

// Those for the kinds of operand that a declared op has: variadic data, and int4 weights.
Faults operand_faults(const OpDescriptor& op);

// Its parts.

Faults joining_faults(const OpDescriptor& op);
Faults packing_faults(const OpDescriptor& op);

std::string fault_name(const OpDescriptor& op, std::string_view slip);

// A kernel that is right for a case that it has misread in this way.
Fault misreading(const OpDescriptor& op, std::string_view slip, std::string summary,
                 std::function<void(Case&)> change);

}  // namespace assay::derived
