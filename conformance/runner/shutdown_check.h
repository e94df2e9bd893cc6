// A crash that does not fail the run takes the leak check of the earlier cases with it.
#pragma once

#include <set>
#include <string>

#include "conformance/runner/run.h"

namespace assay {

// Runs the valid cases again, but for those that broke the backend, so that it ends properly. Only
// the setup's incidents tell of the result.
void repeat_for_the_shutdown(CaseSource& cases, const std::set<std::string>& broken_ids,
                             const BackendSetup& setup, TimeoutBudget& budget, int jobs);

}  // namespace assay
