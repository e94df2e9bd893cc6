#include "conformance/runner/shutdown_check.h"

#include <utility>

#include "conformance/link/interrupt.h"

namespace assay {
namespace {

// An id is known only once its case is built, so the others stay, as cases that are never run.
class HarmlessCases final : public CaseSource {
 public:
  HarmlessCases(CaseSource& all, const std::set<std::string>& broken_ids)
      : all_(all), broken_ids_(broken_ids) {}

  std::optional<PendingCase> next() override {
    std::optional<PendingCase> pending = all_.next();
    if (!pending) return pending;
    pending->build = [this, build = std::move(pending->build)] {
      Golden golden = build();
      if (golden.level == Level::invalid || broken_ids_.contains(golden.test.id))
        golden.expected = Unspecified{};
      return golden;
    };
    return pending;
  }

  double share_done() const override { return all_.share_done(); }

 private:
  CaseSource& all_;
  const std::set<std::string>& broken_ids_;
};

}  // namespace

void repeat_for_the_shutdown(CaseSource& cases, const std::set<std::string>& broken_ids,
                             const BackendSetup& setup, TimeoutBudget& budget, int jobs) {
  HarmlessCases harmless(cases, broken_ids);
  run_cases(
      harmless, setup, budget, jobs,
      {[](const Greeting&, const Capabilities&) {}, [](Verdict&) { throw_if_interrupted(); }});
}

}  // namespace assay
