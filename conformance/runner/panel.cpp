#include "conformance/runner/panel.h"

#include <utility>

#include "reference/random/random.h"

namespace assay {

Panel::Panel(const BackendSetup& setup, TimeoutBudget& budget) : setup_(setup) {
  for (const BackendSetup::Variant& variant : setup.variants)
    examiners_.emplace_back(variant.open_channel, setup, budget);
}

void Panel::restart() {
  for (Examiner& examiner : examiners_) examiner.restart();
}

std::vector<Verdict> Panel::examine(std::vector<Golden> cases) {
  if (!setup_.annotation_for) return share_out(std::move(cases));
  std::vector<Annotation> annotations;
  for (const Golden& golden : cases) annotations.push_back(setup_.annotation_for(golden.test));
  std::vector<Verdict> verdicts = share_out(std::move(cases));
  for (std::size_t i = 0; i < verdicts.size(); ++i) annotations[i](verdicts[i]);
  return verdicts;
}

std::vector<Verdict> Panel::share_out(std::vector<Golden> cases) {
  if (examiners_.size() == 1) return examiners_.front().examine(std::move(cases));
  std::vector<std::vector<Golden>> shares(examiners_.size());
  std::vector<std::vector<std::size_t>> positions(examiners_.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const std::size_t pick = Random(1, cases[i].test.id).below(shares.size());
    shares[pick].push_back(std::move(cases[i]));
    positions[pick].push_back(i);
  }
  std::vector<Verdict> verdicts(cases.size());
  std::size_t pick = 0;
  for (Examiner& examiner : examiners_) {
    const std::string label = "with " + setup_.variants[pick].label;
    std::size_t next = 0;
    for (Verdict& verdict : examiner.examine(std::move(shares[pick]))) {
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
