// Judges what a pass made of a function.
#pragma once

#include "reports/record/verdict.h"
#include "vectors/functions/rewrites.h"

namespace assay {

// Nothing if it is proved; unknown is a failure of its own kind.
std::optional<Failure> find_fault_of_a_pass(const RefinedBy& expected, const Computed& computed);

// At the counterexample of a failure. Empty if it has none.
ir::Observed values_behind(const Verdict::Evidence& evidence);

}  // namespace assay
