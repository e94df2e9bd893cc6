#include "conformance/cli/recorder.h"

#include <fmt/format.h>

#include <algorithm>

#include "conformance/runner/diagnosis.h"
#include "conformance/runner/interrupt.h"
#include "fuzz/registry/generators.h"
#include "reference/registry/registry.h"
#include "reports/requirements.h"
#include "reports/text_report.h"
#include "reports/wording.h"

namespace assay::cli {

Recorder::Recorder(const SelectedCases& cases, const SelectOptions& select,
                   const JudgeOptions& judge)
    : cases_(cases), profile_(chosen_profile(select)) {
  RunContext& run = context();
  run.vectors = select.vectors;
  run.suite = cases.provenance.suite;
  run.suite_version = cases.provenance.suite_version;
  run.seed = select.seed;
  run.profile = cases.provenance.profile;
  run.gate = {std::ranges::count(judge.gate, "disputed") > 0,
              std::ranges::count(judge.gate, "invalid") > 0};
  if (!judge.gate.empty())
    run.replay_flags = {"--gate", fmt::format("{}", fmt::join(judge.gate, ","))};
  if (!judge.require.empty()) run.required = read_requirements(judge.require, all_ops());
  if (!judge.known.empty()) known_ = read_known_failures(judge.known, all_ops(), profile_);
  if (!judge.baseline.empty()) baseline_ = read_baseline(judge.baseline, run);
  catch_interrupts();
  if (judge.report.empty()) return;
  folder_.emplace(judge.report);
  for (const std::string& input : {select.vectors, judge.require, judge.baseline})
    folder_->protect(input);
}

void Recorder::excuse(Verdict& verdict) {
  const auto earlier = baseline_.find(verdict.id);
  if (earlier != baseline_.end() && verdict.outcome == Outcome::passed)
    report_.fixed.push_back(earlier->second);
  if (!verdict.evidence) return;
  const Failure& failure = verdict.evidence->failure;
  const auto entry =
      std::ranges::find_if(known_, [&](const KnownFailure& one) { return one.matches(verdict); });
  if (entry != known_.end()) {
    verdict.excuse = entry->reason;
  } else if (earlier != baseline_.end() && earlier->second.kind == name_of(failure.kind)) {
    verdict.excuse = "in the baseline: " + full_cause(failure);
  } else {
    return;
  }
  verdict.outcome = Outcome::known;
}

FailureFiles Recorder::file(const Verdict& verdict) {
  const auto make = generators_of(*verdict.op).reproducer;
  const Reproducer reproducer =
      (make ? make(verdict.evidence->golden.test, context().folding_release) : std::nullopt)
          .value_or(Reproducer{});
  const Failure& failure = verdict.evidence->failure;
  std::string comment =
      text("// ", printable(text(full_cause(failure), ". ", failure.detail)), "\n");
  if (!context().reproduce.empty())
    comment += text("// RUN: ", printable(context().reproduce), " %s\n");
  return folder_->add(*verdict.evidence, reproducer.extension, comment + reproducer.text);
}

void Recorder::record(Verdict& verdict) {
  throw_if_interrupted();
  diagnose(verdict, profile_);
  const bool gates = context().gate.holds(verdict.level);
  if (gates) excuse(verdict);
  report_.add(verdict, gates && folder_ && verdict.outcome == Outcome::failed ? file(verdict)
                                                                              : FailureFiles{});
  progress_.update(cases_.source->share_done(), ++recorded_, report_.total.failed);
}

int Recorder::finish() {
  progress_.clear();
  throw_if_interrupted();
  cases_.warn_of_idle_filters();
  report_.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (folder_) folder_->commit(report_);
  fmt::print("{}", to_text(report_, stdout_takes_colour()));
  return static_cast<int>(report_.conclusion());
}

}  // namespace assay::cli
