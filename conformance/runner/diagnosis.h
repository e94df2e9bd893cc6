// Holds a failure against the profiles and against its op's patterns.
#pragma once

#include "fuzz/family/op_generators.h"
#include "reports/verdict.h"

namespace assay {

bool fits(const Predicate& predicate, const Verdict::Evidence& evidence);

// Names the first predicate that fits, and lists the profiles and slips that give every wrong lane.
void diagnose(Verdict& verdict, const Profile& profile);

}  // namespace assay
