// Puts the failures of a run down to their causes, and makes each cause one group of the report.
#pragma once

#include "conformance/diagnose/cause.h"
#include "conformance/diagnose/known_failures.h"
#include "reports/record/report.h"

namespace assay {

struct Inquiry {
  // The groups of an op stay as they are if the backend is lost meanwhile.
  void regroup(Report& report, const Ledger& ledger);

  // These are its steps.
  std::vector<Cause> causes_of(const std::vector<Ledger::Entry>& entries);
  Cause investigate(const Ledger::Entry& seed, const std::vector<Cause>& earlier);
  void challenge(Cause& cause, const std::vector<Cause>& all);
  std::pair<GroupKey, FailureGroup> group_of(Cause& cause, bool is_alone);
  Experiment experiment_on(const Cause& cause, const std::vector<Cause>& others);

  Retester& retester;
  const std::vector<KnownFailure>& known;
  bool restarts_slowly;
  // A backend that words each crash anew could otherwise keep a run busy for hours.
  int investigations_left = 100;
};

// Keeps those of the group's traits that the backend's answers to changed cases bear out.
void confirm_traits(Retester& retester, const Cause& cause, FailureGroup& group);

}  // namespace assay
