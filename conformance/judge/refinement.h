#pragma once

#include "reports/record/verdict.h"

namespace assay::affine {

// Judges an answer to EquivalentTo. Nothing if it is proved; unknown is a failure of its own kind.
std::optional<Failure> find_refinement_fault(const EquivalentTo& expected,
                                             const Computed& computed);

}  // namespace assay::affine
