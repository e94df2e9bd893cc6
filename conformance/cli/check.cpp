

#include "conformance/cli/recorder.h"
#include "conformance/runner/results_file.h"
#include "reports/wording.h"

namespace assay::cli {

int check(const std::string& results, const SelectOptions& select, const JudgeOptions& judge) {
  const SelectedCases cases = select_cases(select);
  ResultsFile answers(results);
  Recorder recorder(cases, select, judge);
  recorder.context().backend_name = results;
  while (const std::optional<PendingCase> pending = cases.source->next()) {
    Verdict verdict = answers.judge(pending->build());
    recorder.record(verdict);
  }
  const int status = recorder.finish();
  if (answers.unused() > 0 && select.ops.empty() && select.filters.empty()) {
    warn(text(results, " has ", counted(answers.unused(), "id"), " that no case has"));
  }
  return status;
}

}  // namespace assay::cli
