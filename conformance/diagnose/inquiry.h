// Puts the failures of one op down to their causes.
#pragma once

#include "conformance/diagnose/cause.h"
#include "conformance/diagnose/known_failures.h"
#include "reports/record/report.h"

namespace assay {

struct Explanation {
  std::vector<Cause> causes;
  std::vector<std::pair<GroupKey, FailureGroup>> groups;  // one for each
};

struct Inquiry {
  Explanation explain(const std::vector<Ledger::Entry>& entries);

  // These are its steps.
  std::vector<Cause> causes_of(const std::vector<Ledger::Entry>& entries);
  Cause investigate(const Ledger::Entry& seed, const std::vector<Cause>& earlier);
  void challenge(Cause& cause, const std::vector<Cause>& all);
  std::pair<GroupKey, FailureGroup> group_of(Cause& cause, bool is_alone);
  bool is_dear(const Cause& cause) const;
  Experiment experiment_on(const Cause& cause, const std::vector<Cause>& others);

  Retester& retester;
  const std::vector<KnownFailure>& known;
  bool is_slow;
  // A backend that words each crash anew could otherwise keep a run busy for hours.
  int investigations_left;
};

}  // namespace assay
