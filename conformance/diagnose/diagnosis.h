// Holds a failure against its op's patterns, the profiles and the faults.
#pragma once

#include "conformance/runner/case_runner.h"
#include "reports/record/failure_group.h"
#include "vectors/cases/op_generators.h"

namespace assay {

bool fits(const Predicate& predicate, const Verdict::Evidence& evidence);

// As a failure and a group have it: "NAME: what it means".
std::string pattern_of(const Predicate& predicate);
// The first predicate that fits.
void name_pattern(Verdict& verdict);

// Gives the verdict on this case its fingerprint and its pattern, and to a sample their traits.
Annotation annotation_for(const Case& test);

// Finds the failure's traits and matches, as far as the group that it joins still has any.
void diagnose(Verdict::Evidence& evidence, const FailureGroup& group);

}  // namespace assay
