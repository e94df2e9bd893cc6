// The shapes of input on which releases of MLIR are known to go wrong. docs/affine.md has an
// example of each.
#pragma once

#include "fuzz/family/op_generators.h"

namespace assay::affine {

// Those of the parser's folding and of the flattener, which every op meets.
std::vector<Predicate> flattening_faults();
std::vector<Predicate> simplifying_faults();

// A file for mlir-opt that holds the case's map as it was typed.
std::optional<Reproducer> mlir_reproducer(const Case& test, int folding_release);

}  // namespace assay::affine
