#include "reports/report_folder.h"

#include <algorithm>

#include "reference/core/error.h"
#include "reports/pages.h"
#include "reports/requirements.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr const char* kReport = "report.json";
constexpr const char* kRequirements = "require.jsonl";
constexpr const char* kFailureList = "failures.part";
// The names of the files that the report in this folder consists of, one a line.
constexpr const char* kInventory = ".assay-files";

std::set<std::string> read_inventory(const fs::path& folder) {
  std::set<std::string> names;
  if (!fs::exists(folder / kInventory)) return names;
  const auto input = open_for_reading(folder / kInventory);
  for (std::string name; *input >> name;) {
    if (stays_inside(name)) names.insert(name);
  }
  return names;
}

}  // namespace

ReportFolder::ReportFolder(const fs::path& folder)
    : staging_(folder),
      earlier_(read_inventory(folder)),
      failure_list_(staging_.staged(kFailureList)) {
  claim(kReport);
  claim(kRequirements);
}

bool ReportFolder::is_foreign(const std::string& name) const {
  return !earlier_.contains(name) && fs::exists(staging_.destination() / name);
}

void ReportFolder::claim(const std::string& name) {
  if (is_foreign(name)) {
    throw Error((staging_.destination() / name).string() +
                ": assay did not write this file; move it, or report elsewhere");
  }
  names_.push_back(name);
}

void ReportFolder::protect(const fs::path& input) const {
  if (!fs::exists(input)) return;
  const fs::path relative = fs::relative(input, staging_.destination());
  if (std::ranges::any_of(earlier_, [&](const fs::path& name) {
        return name == relative || name.parent_path() == relative || relative == ".";
      })) {
    throw Error(input.string() +
                ": the new report would replace this; copy it, or report elsewhere");
  }
}

FailureFiles ReportFolder::write_files(const std::string& stem, const FailureEntry& entry) {
  const auto write = [&](const std::string& name, std::string_view content) {
    claim(name);
    staging_.write(name, content);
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

std::vector<std::string> ReportFolder::commit(const Report& report) {
  failure_list_.close();
  OutputFile file(staging_.staged(kReport));
  file.write(report_json_head(report));
  for_each_block(staging_.staged(kFailureList), [&](std::string_view block) { file.write(block); });
  file.write("]}\n");
  file.close();
  staging_.write(kRequirements, pinned_requirements(report));
  return publish({&report, 1});
}

std::vector<std::string> ReportFolder::commit_overview(std::span<const Report> reports,
                                                       const std::vector<std::string>& folders) {
  staging_.write(kReport, overview_json(reports, folders));
  std::erase(names_, kRequirements);
  return publish(reports);
}

std::vector<std::string> ReportFolder::publish(std::span<const Report> reports) {
  std::vector<std::string> left_out;
  for (const auto& [name, render] : {std::pair{"junit.xml", &to_junit},
                                     {"summary.md", &to_markdown},
                                     {"index.html", &to_html}}) {
    if (is_foreign(name)) {
      left_out.push_back(staging_.destination() / name);
      continue;
    }
    claim(name);
    staging_.write(name, render(reports));
  }
  const auto publish_inventory = [&](const auto& names) {
    staging_.write(kInventory, fmt::format("{}\n", fmt::join(names, "\n")));
    staging_.publish(kInventory);
  };
  // While files move, the inventory covers both reports, so that a kill orphans none.
  std::set<std::string> either = earlier_;
  either.insert(names_.begin(), names_.end());
  publish_inventory(either);
  std::ranges::reverse(names_);  // report.json goes last
  for (const std::string& name : names_) {
    staging_.publish(name);
    earlier_.erase(name);
  }
  for (const std::string& stale : earlier_) fs::remove(staging_.destination() / stale);
  publish_inventory(names_);
  return left_out;
}

bool stays_inside(const std::string& name) {
  return !name.starts_with('/') && name.find("..") == std::string::npos;
}

}  // namespace assay
