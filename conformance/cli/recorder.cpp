#include "conformance/cli/recorder.h"

#include <fmt/format.h>

#include <algorithm>

#include "conformance/runner/interrupt.h"
#include "reference/registry/registry.h"
#include "reports/requirements.h"
#include "reports/text_report.h"

namespace assay::cli {

Recorder::Recorder(const SelectedCases& cases, const SelectOptions& select,
                   const JudgeOptions& judge)
    : cases_(cases) {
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
  catch_interrupts();
  if (judge.report.empty()) return;
  folder_.emplace(judge.report);
  for (const std::string& input : {select.vectors, judge.require}) folder_->protect(input);
}

void Recorder::record(const Verdict& verdict) {
  throw_if_interrupted();
  const bool is_filed = folder_ && verdict.evidence && context().gate.holds(verdict.level);
  report_.add(verdict, is_filed ? folder_->add(*verdict.evidence) : "");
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
