#include "conformance/runner/variant_runner.h"

#include <algorithm>
#include <utility>

#include "reference/random/random.h"

namespace assay {

VariantRunner::VariantRunner(const BackendSetup& setup, TimeoutBudget& budget)
    : setup_(setup), counter_setup_(setup), counter_budget_(budget.gating, budget.gate) {
  constexpr int kSlowdownOfCounting = 20;
  for (const BackendSetup::Variant& variant : setup.variants)
    runners_.emplace_back(variant.open_channel, setup, budget);
  if (!setup.open_counter) return;
  counter_setup_.lives = std::make_shared<BackendLives>();
  counter_setup_.timeout *= kSlowdownOfCounting;
  counter_.emplace(setup.open_counter, counter_setup_, counter_budget_);
}

// A program that dies takes its counts with it.
void VariantRunner::count_what_they_reach(std::vector<Golden> cases,
                                          const std::vector<Verdict>& verdicts) {
  const auto breaks = [](const Failure& one) { return is_breakdown(one.kind); };
  std::vector<Golden> judged;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Verdict& verdict = verdicts[i];
    const bool has_answered =
        verdict.evidence ? std::ranges::none_of(parts_of(verdict.evidence->failure), breaks)
                         : verdict.outcome == Outcome::passed;
    if (has_answered && counter_budget_.gate.holds(verdict.level))
      judged.push_back(std::move(cases[i]));
  }
  counter_->examine(std::move(judged));
}

void VariantRunner::restart() {
  for (CaseRunner& runner : runners_) runner.restart();
}

void VariantRunner::set_focus(const Focus& focus) {
  for (CaseRunner& runner : runners_) runner.set_focus(focus);
}

std::vector<Verdict> VariantRunner::examine(std::vector<Golden> cases) {
  std::vector<Annotation> annotations;
  for (std::size_t i = 0; setup_.annotation_for && i < cases.size(); ++i)
    annotations.push_back(setup_.annotation_for(cases[i].test));
  std::vector<Golden> copies = counter_ ? cases : std::vector<Golden>{};
  std::vector<Verdict> verdicts = share_out(std::move(cases));
  for (std::size_t i = 0; i < annotations.size(); ++i) annotations[i](verdicts[i]);
  if (counter_) count_what_they_reach(std::move(copies), verdicts);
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
