#include <fmt/format.h>

#include "conformance/link/interrupt.h"
#include "reports/record/wording.h"
#include "reports/render/text_report.h"
#include "reports/store/merge.h"
#include "reports/store/stored_report.h"
#include "tools/assay/report_builder.h"
#include "tools/assay/terminal.h"

namespace assay::cli {
namespace {

namespace fs = std::filesystem;

// A campaign lists one failure for each cause, however many shards found it.
void copy_files(WholeRun& run, ReportFolder& folder) {
  const bool is_campaign = run.report.context.campaign.has_value();
  for (const std::string& part : is_campaign ? Words{} : run.parts) {
    StoredReport(part).for_each_failure([&](const FailureEntry& entry) {
      throw_if_interrupted();
      folder.add(entry);
    });
  }
  for (const Report::Group* listed : run.report.gating_groups()) {
    const GroupKey& key = listed->first;
    Example& example = run.report.groups.at(key).smallest;
    FailureEntry entry = read_failure_files(example.files);
    entry.note = {example.id, std::string(name_of(key.kind)),
                  full_cause({.kind = key.kind, .cause = key.cause, .pattern = key.pattern})};
    entry.detail = example.detail;
    entry.backend_output = example.backend_output;
    example.files = is_campaign ? folder.add(entry) : folder.add_example(entry);
  }
}

// Each entry stands alone, so the shards' lists only need joining.
std::optional<std::string> known_list_of(const WholeRun& run) {
  std::string lines;
  for (const std::string& part : run.parts) {
    const std::optional<std::string> own = StoredReport(part).known_list();
    if (!own) return std::nullopt;
    lines += *own;
  }
  return lines;
}

}  // namespace

int report(const std::vector<std::string>& folders, const std::string& out) {
  std::vector<WholeRun> runs = merge_reports(folders);
  catch_interrupts();
  std::optional<ReportFolder> overview;
  if (runs.size() > 1) {
    overview.emplace(out);
    for (const std::string& input : folders) overview->protect(input);
  }
  std::vector<Report> reports;
  std::vector<std::string> names;
  for (WholeRun& run : runs) {
    names.push_back(folder_name(names.size() + 1, run.report.context.backend_name));
    ReportFolder folder(runs.size() == 1 ? fs::path(out) : fs::path(out) / names.back());
    for (const std::string& input : folders) folder.protect(input);
    copy_files(run, folder);
    if (overview) overview->withdraw();
    warn_of_each(folder.commit(run.report, known_list_of(run)));
    fmt::print("{}{}", reports.empty() ? "" : "\n", to_text(run.report, stdout_takes_colour()));
    reports.push_back(std::move(run.report));
  }
  if (overview) {
    warn_of_each(overview->commit_overview(reports, names));
    fmt::print("\nThe worst of {} runs: {}\n", reports.size(), name_of(worst_conclusion(reports)));
  }
  return exit_status_of(worst_conclusion(reports));
}

}  // namespace assay::cli
