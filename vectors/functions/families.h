#pragma once

#include "vectors/cases/op_generators.h"

namespace assay::ir {

// Functions for a pass to rewrite.
Families function_families();
Case any_function(Random& random);

// Golden vectors for one of MLIR's ops.
OpGenerators generators_for(const OpDescriptor& op);
std::vector<Predicate> mlir_slips_in(std::string_view op);

}  // namespace assay::ir
