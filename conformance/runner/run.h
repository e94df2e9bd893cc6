#pragma once

#include <functional>

#include "conformance/runner/examiner.h"
#include "reports/report.h"
#include "vectors/format/case_source.h"

namespace assay {

// Never called from two threads at once. Verdicts come in the source's order, whatever the jobs.
struct RunObserver {
  std::function<void(const Greeting&, const Capabilities&)> on_start;
  std::function<void(Verdict&)> on_verdict;
};

// Streams the source through `jobs` copies of the backend.
void run_cases(CaseSource& source, const BackendSetup& setup, TimeoutBudget& budget, int jobs,
               const RunObserver& observer);

// In a backend that has run nothing else.
Verdict examine_alone(const Golden& golden, const BackendSetup& setup);

// Gives the smallest case of each gating group to a fresh backend, to see whether its replay will
// fail too. Timeouts are left out, since they would cost as much again.
void retry_examples_alone(Report& report, const BackendSetup& setup);

}  // namespace assay
