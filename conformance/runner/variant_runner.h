// The CaseRunners of one job: one for each way that the backend is started, such as at each vector
// length. A case goes to the one that its id picks, so a replay meets the same.
#pragma once

#include <list>

#include "conformance/runner/case_runner.h"

namespace assay {

class VariantRunner {
 public:
  VariantRunner(const BackendSetup& setup, TimeoutBudget& budget);

  const CaseRunner& first() const { return runners_.front(); }

  // A verdict for each case, in order.
  std::vector<Verdict> examine(std::vector<Golden> cases);

  // The next case meets a backend that has run nothing else.
  void restart();
  void set_focus(const Focus& focus);

 private:
  std::vector<Verdict> share_out(std::vector<Golden> cases);
  void count_what_they_reach(std::vector<Golden> cases, const std::vector<Verdict>& verdicts);

  const BackendSetup& setup_;
  std::list<CaseRunner> runners_;
  // What goes wrong in the counter is not held against the backend.
  BackendSetup counter_setup_;
  TimeoutBudget counter_budget_;
  std::optional<CaseRunner> counter_;
};

}  // namespace assay
