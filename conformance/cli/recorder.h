// What `run` and `check` share: verdicts go in; the report and the exit status come out.
#pragma once

#include <chrono>
#include <optional>

#include "conformance/cli/selection.h"
#include "conformance/cli/terminal.h"
#include "conformance/runner/known_failures.h"
#include "reports/baseline.h"
#include "reports/report_folder.h"

namespace assay::cli {

class Recorder {
 public:
  Recorder(const SelectedCases& cases, const SelectOptions& select, const JudgeOptions& judge);

  RunContext& context() { return report_.context; }
  Report& report() { return report_; }
  const std::vector<KnownFailure>& known_failures() const { return known_; }
  void start_clock() { start_ = std::chrono::steady_clock::now(); }
  void record(Verdict& verdict);
  int finish();

 private:
  void excuse(Verdict& verdict);
  FailureFiles file(const Verdict& verdict);

  const SelectedCases& cases_;
  Profile profile_;
  std::vector<KnownFailure> known_;
  std::unordered_map<std::string, FailureNote> baseline_;
  Report report_;
  std::optional<ReportFolder> folder_;
  Progress progress_;
  std::uint64_t recorded_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace assay::cli
