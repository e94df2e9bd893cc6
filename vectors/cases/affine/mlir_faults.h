// The shapes of input on which releases of MLIR are known to go wrong, each with the wrong answer
// that it gives. docs/affine.md has an example of each.
#pragma once

#include "vectors/cases/op_generators.h"

namespace assay::affine {

// For affine.apply, affine.flatten and affine.simplify.
std::vector<Predicate> folding_faults();
std::vector<Predicate> flattening_faults();
std::vector<Predicate> simplifying_faults();

// A file for mlir-opt that holds the case's map as it was typed.
std::optional<Reproducer> mlir_reproducer(const Case& test, int folding_release);

}  // namespace assay::affine
