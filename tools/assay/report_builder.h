// What `run`, `fuzz` and `check` share: verdicts go in; the report and the exit status come out.
#pragma once

#include <chrono>
#include <optional>

#include "conformance/diagnose/known_failures.h"
#include "conformance/diagnose/ledger.h"
#include "reports/store/baseline.h"
#include "reports/store/known_list.h"
#include "reports/store/report_folder.h"
#include "tools/assay/selection.h"
#include "tools/assay/terminal.h"

namespace assay::cli {

class ReportBuilder {
 public:
  ReportBuilder(const Provenance& provenance, const SelectOptions& select,
                const JudgeOptions& judge, const ModelLayers* model);

  RunContext& context() { return report_.context; }
  Report& report() { return report_; }
  // The failures that gate then go to the ledger, and their diagnosis waits.
  void plan_to_regroup() { will_regroup_ = true; }
  Ledger& ledger() { return ledger_; }
  const std::vector<KnownFailure>& known_failures() const { return known_.entries; }
  // Throws Error if the report would replace it.
  void protect(const std::string& input) const {
    if (folder_) folder_->protect(input);
  }
  void start_clock() { start_ = std::chrono::steady_clock::now(); }
  void record(Verdict& verdict, double share_done);
  // A case that is in no group. Without a folder, it has no files.
  FailureFiles store_example(const Verdict::Evidence& evidence);
  // For the known.jsonl of the report. `record` does it too.
  void list_as_known(const Verdict& failed);
  void record_incident(const std::string& cause, const std::string& last_words);
  // For --fail-fast. Nothing can then be said of the counts, or of a filter that judged no case.
  void note_early_end();
  void show_progress(double share_done);
  // Writes the folder, if there is one.
  Report finish();

 private:
  void describe_layers(const ModelLayers& model);
  void blame_layers_first(Verdict& verdict);
  void note_an_open_chain(const Verdict& verdict);
  void mark_the_layers_of(const Example& smallest);
  void read_earlier(const SelectOptions& select, const JudgeOptions& judge);
  void hold_against_earlier(Verdict& verdict);
  void list_cause_as_known(const Report::Group& entry);
  FailureEntry entry_for(const Verdict::Evidence& evidence, std::string_view hypothesis);
  FailureFiles store(const Verdict::Evidence& evidence);
  void give_replay(FailureGroup& group);

  Selection selection_;
  std::set<std::int64_t> wrong_layers_;  // on the activations of a pass
  KnownFailures known_;
  Baseline baseline_;
  KnownList known_list_;
  Report report_;
  Ledger ledger_;
  bool will_regroup_ = false;
  std::size_t stored_ = 0;  // elements, in the failures that are not small
  std::optional<ReportFolder> folder_;
  std::function<void()> before_report_;
  Progress progress_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// Prints it, and gives the exit status.
int announce(const Report& report);

// For one backend of several, within their common folder.
std::string folder_name(std::size_t number, const std::string& backend);

}  // namespace assay::cli
