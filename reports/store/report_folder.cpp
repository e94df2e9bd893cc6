#include "reports/store/report_folder.h"

#include <algorithm>
#include <utility>

#include "reference/core/error.h"
#include "reports/render/pages.h"
#include "reports/store/requirements.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFailureList = "failures.part";

}  // namespace

ReportFolder::ReportFolder(const fs::path& folder)
    : staging_(folder),
      earlier_(read_inventory(folder)),
      failure_list_(staging_.staged(kFailureList)) {
  refuse_if_foreign(kReportName);
  refuse_if_foreign(kRequirementsName);
}

bool ReportFolder::is_foreign(const std::string& name) const {
  return !earlier_.contains(name) && is_taken(staging_.destination() / name);
}

void ReportFolder::refuse_if_foreign(const std::string& name) const {
  if (!is_foreign(name)) return;
  throw Error((staging_.destination() / name).string() +
              ": assay did not write this file; move it, or report elsewhere");
}

void ReportFolder::stage(const std::string& name, std::string_view content) {
  refuse_if_foreign(name);
  staging_.write(name, content);
  staged_[name] = sha256_of_bytes(content);
}

void ReportFolder::stage_unless_foreign(const std::string& name, std::string_view content) {
  if (!is_foreign(name)) {
    stage(name, content);
    return;
  }
  warnings_.push_back((staging_.destination() / name).string() +
                      " is not assay's, so it is left as it is");
}

void ReportFolder::protect_known_list(const fs::path& input) {
  std::error_code has_none;
  if (!fs::equivalent(input, staging_.destination() / kKnownListName, has_none)) {
    protect(input);
    return;
  }
  kept_.insert(earlier_.extract(kKnownListName));
  is_known_list_an_input_ = true;
}

void ReportFolder::protect(const fs::path& input) const {
  if (!fs::exists(input)) return;
  const fs::path relative = fs::relative(input, staging_.destination());
  if (std::ranges::any_of(earlier_, [&](const auto& file) {
        const fs::path name = file.first;
        return name == relative || name.parent_path() == relative || relative == ".";
      })) {
    throw Error(input.string() +
                ": the new report would replace this; copy it, or report elsewhere");
  }
}

FailureFiles ReportFolder::write_files(const std::string& stem, const FailureEntry& entry) {
  if (entry.case_json.empty()) return {};
  const auto write = [&](const std::string& name, std::string_view content) {
    stage(name, content);
    return (staging_.destination() / name).string();
  };
  return {write(stem + ".jsonl", entry.case_json + '\n'),
          entry.extension.empty() ? "" : write(stem + entry.extension, entry.reproducer)};
}

FailureFiles ReportFolder::add(const FailureEntry& entry) {
  const std::string stem = text("failures/", ++failures_);
  failure_list_.write(failures_ == 1 ? "\n" : ",\n");
  failure_list_.write(failure_json(entry, stem + ".jsonl"));
  return write_files(stem, entry);
}

FailureFiles ReportFolder::add_example(const FailureEntry& entry) {
  return write_files(text("smallest/", ++examples_), entry);
}

std::vector<std::string> ReportFolder::commit(const Report& report,
                                              const std::optional<std::string>& known_list) {
  stage(kRequirementsName, pinned_requirements(report));
  if (is_known_list_an_input_) {
    warnings_.push_back((staging_.destination() / kKnownListName).string() +
                        " was given as --known, so it is left as it is");
  } else if (known_list) {
    stage_unless_foreign(kKnownListName, *known_list);
  }
  if (!report.coverage.empty()) stage_unless_foreign("coverage.info", to_lcov(report.coverage));
  failure_list_.close();
  OutputFile file(staging_.staged(kReportName));
  file.write(report_json_head(report));
  for_each_block(staging_.staged(kFailureList), [&](std::string_view block) { file.write(block); });
  file.write(report_json_tail(staged_));
  file.close();
  return publish({&report, 1});
}

std::vector<std::string> ReportFolder::commit_overview(std::span<const Report> reports,
                                                       const std::vector<std::string>& folders) {
  staging_.write(kReportName, overview_json(reports, folders));
  return publish(reports);
}

void ReportFolder::keep_edited_files() {
  constexpr std::size_t kDigits = 8;
  for (const auto& [name, recorded] : earlier_) {
    const fs::path path = staging_.destination() / name;
    if (recorded.empty() || !fs::is_regular_file(path)) continue;
    const std::string sha256 = sha256_of(path);
    if (sha256 == recorded) continue;
    const std::string copy = text(path.string(), ".edited-", sha256.substr(0, kDigits));
    write_whole_file(copy, read_file(path));
    warnings_.push_back(text(path.string(), " was edited, so it is kept as ", copy));
  }
}

void ReportFolder::withdraw() {
  if (earlier_.empty()) return;
  keep_edited_files();
  Staging::Change change;
  if (earlier_.erase(kReportName) > 0) change.withdrawn = {kReportName};
  for (const auto& [name, sha256] : std::exchange(earlier_, {})) change.withdrawn.push_back(name);
  change.withdrawn.emplace_back(kInventoryName);
  staging_.commit(change);
}

// All of the earlier report goes before any of this one comes, so a folder never tells of two runs.
std::vector<std::string> ReportFolder::publish(std::span<const Report> reports) {
  stage_unless_foreign("junit.xml", to_junit(reports));
  stage_unless_foreign("summary.md", to_markdown(reports));
  stage_unless_foreign("index.html", to_html(reports));
  keep_edited_files();

  Staging::Change change{.published = {kInventoryName}};
  if (earlier_.erase(kReportName) > 0) change.withdrawn = {kReportName};
  for (const auto& [name, sha256] : earlier_) change.withdrawn.push_back(name);
  for (const auto& [name, sha256] : staged_) change.published.push_back(name);
  change.published.emplace_back(kReportName);
  staged_[kReportName] = sha256_of(staging_.staged(kReportName));
  staged_.merge(kept_);
  staging_.write(kInventoryName, inventory_lines(staged_));
  staging_.commit(change);
  return std::move(warnings_);
}

}  // namespace assay
