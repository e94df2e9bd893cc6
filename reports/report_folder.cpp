#include "reports/report_folder.h"

#include <algorithm>

#include "reference/core/error.h"
#include "reports/json_report.h"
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
    if (!name.starts_with('/') && name.find("..") == std::string::npos) names.insert(name);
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

void ReportFolder::claim(const std::string& name) {
  const fs::path path = staging_.destination() / name;
  if (!earlier_.contains(name) && fs::exists(path)) {
    throw Error(path.string() + ": assay did not write this file; move it, or report elsewhere");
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

FailureFiles ReportFolder::add(const Verdict::Evidence& evidence, std::string_view extension,
                               std::string_view reproducer) {
  const std::string name = text("failures/", ++failures_, ".jsonl");
  claim(name);
  const std::string case_json = failure_case_json(evidence);
  staging_.write(name, case_json + '\n');
  failure_list_.write(failures_ == 1 ? "\n" : ",\n");
  failure_list_.write(failure_json(evidence, name, case_json));
  if (extension.empty()) return {staging_.destination() / name, ""};
  const std::string other = text("failures/", failures_, extension);
  claim(other);
  staging_.write(other, reproducer);
  return {staging_.destination() / name, staging_.destination() / other};
}

void ReportFolder::write_report_json(const Report& report) {
  failure_list_.close();
  OutputFile file(staging_.staged(kReport));
  file.write(report_json_head(report));
  for_each_block(staging_.staged(kFailureList), [&](std::string_view block) { file.write(block); });
  file.write("]}\n");
  file.close();
}

void ReportFolder::commit(const Report& report) {
  write_report_json(report);
  staging_.write(kRequirements, pinned_requirements(report));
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
}

}  // namespace assay
