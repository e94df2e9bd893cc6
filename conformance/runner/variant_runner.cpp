#include "conformance/runner/variant_runner.h"

#include <utility>

#include "reference/random/random.h"

namespace assay {

VariantRunner::VariantRunner(const BackendSetup& setup, TimeoutBudget& budget) : setup_(setup) {
  for (const BackendSetup::Variant& variant : setup.variants)
    runners_.emplace_back(variant.open_channel, setup, budget);
}

void VariantRunner::restart() {
  for (CaseRunner& runner : runners_) runner.restart();
}

std::vector<Verdict> VariantRunner::examine(std::vector<Golden> cases) {
  if (!setup_.annotation_for) return share_out(std::move(cases));
  std::vector<Annotation> annotations;
  for (const Golden& golden : cases) annotations.push_back(setup_.annotation_for(golden.test));
  std::vector<Verdict> verdicts = share_out(std::move(cases));
  for (std::size_t i = 0; i < verdicts.size(); ++i) annotations[i](verdicts[i]);
  return verdicts;
}

std::vector<Verdict> VariantRunner::share_out(std::vector<Golden> cases) {
  if (runners_.size() == 1) return runners_.front().examine(std::move(cases));
  std::vector<std::vector<Golden>> shares(runners_.size());
  std::vector<std::vector<std::size_t>> positions(runners_.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const std::size_t pick = Random(1, cases[i].test.id).below(shares.size());
    shares[pick].push_back(std::move(cases[i]));
    positions[pick].push_back(i);
  }
  std::vector<Verdict> verdicts(cases.size());
  std::size_t pick = 0;
  for (CaseRunner& runner : runners_) {
    const std::string label = "with " + setup_.variants[pick].label;
    std::size_t next = 0;
    for (Verdict& verdict : runner.examine(std::move(shares[pick]))) {
      if (verdict.evidence)
        verdict.evidence->failure.detail +=
            (verdict.evidence->failure.detail.empty() ? "" : ", ") + label;
      verdict.notes.push_back("ran " + label);
      verdicts[positions[pick][next++]] = std::move(verdict);
    }
    ++pick;
  }
  return verdicts;
}

}  // namespace assay
