// Holds a failure against its op's patterns, the profiles and the faults.
#pragma once

#include "vectors/cases/op_generators.h"
#include "reports/record/failure_group.h"

namespace assay {

bool fits(const Predicate& predicate, const Verdict::Evidence& evidence);

// The first predicate that fits.
void name_pattern(Verdict& verdict);

// Finds the failure's clues and matches, as far as the group that it joins still has any.
void diagnose(Verdict::Evidence& evidence, const FailureGroup& group);

}  // namespace assay
