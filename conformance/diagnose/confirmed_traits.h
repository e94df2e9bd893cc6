// All the failures of a run may share a trait by chance, so the backend is asked about each.
#pragma once

#include <vector>

#include "conformance/diagnose/cause.h"
#include "conformance/diagnose/retester.h"
#include "reports/record/failure_group.h"

namespace assay {

// Keeps those of the group's traits that the backend's answers to changed cases bear out.
void confirm_traits(Retester& retester, const Cause& cause, FailureGroup& group);

// The marks that all of the group's failures have, and without which the example passes.
std::vector<Trigger::Condition> needed_values(Retester& retester, const Cause& cause,
                                              const FailureGroup& group);

}  // namespace assay
