// Makes each cause of a run's failures one group of the report.
#pragma once

#include "conformance/diagnose/known_failures.h"
#include "conformance/diagnose/ledger.h"
#include "conformance/runner/case_runner.h"
#include "reports/record/report.h"

namespace assay {

struct Regrouping {
  // The groups of an op stay as they are if the backend is lost meanwhile.
  void apply(Report& report, const Ledger& ledger) const;

  const BackendSetup& setup;
  const std::vector<KnownFailure>& known;
  bool is_slow;
  int jobs;
};

}  // namespace assay
