#pragma once

#include <functional>

#include "conformance/runner/case_runner.h"
#include "vectors/format/case_source.h"

namespace assay {

// Never called from two threads at once. Verdicts come in the source's order, whatever the jobs.
struct RunObserver {
  std::function<void(const Greeting&, const Capabilities&)> on_start;
  std::function<void(Verdict&)> on_verdict;
  std::function<bool()> is_satisfied = nullptr;  // then no more cases are begun
};

// Streams the source through `jobs` copies of the backend.
void run_cases(CaseSource& source, const BackendSetup& setup, TimeoutBudget& budget, int jobs,
               const RunObserver& observer);

}  // namespace assay
