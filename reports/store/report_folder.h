#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "reports/store/inventory.h"
#include "reports/store/json_report.h"
#include "vectors/format/files.h"
#include "vectors/format/staging.h"

namespace assay {

// The folder behind --report. Failures go to disk as they come, but nothing of an earlier report
// changes before `commit`, and no file is replaced or removed unless a report put it there.
class ReportFolder {
 public:
  // Throws Error if another assay is writing there.
  explicit ReportFolder(const std::filesystem::path& folder);

  // Throws Error if this report would replace or remove the file, or any in the folder.
  void protect(const std::filesystem::path& input) const;
  // If that is the folder's own known.jsonl, it stays as it is.
  void protect_known_list(const std::filesystem::path& input);

  // As failures/N, and in the list of report.json.
  FailureFiles add(const FailureEntry& entry);
  // As smallest/N.
  FailureFiles add_example(const FailureEntry& entry);

  // Removes the earlier report now. An overview must go before any report under it changes.
  void withdraw();

  // Each returns warnings, of the user's files that were in the way.
  std::vector<std::string> commit(const Report& report,
                                  const std::optional<std::string>& known_list);
  std::vector<std::string> commit_overview(std::span<const Report> reports,
                                           const std::vector<std::string>& folders);

 private:
  bool is_foreign(const std::string& name) const;
  void refuse_if_foreign(const std::string& name) const;
  void stage(const std::string& name, std::string_view content);
  void stage_unless_foreign(const std::string& name, std::string_view content);
  FailureFiles write_files(const std::string& stem, const FailureEntry& entry);
  void keep_edited_files();
  std::vector<std::string> publish(std::span<const Report> reports);

  Staging staging_;
  Inventory earlier_;
  Inventory staged_;
  Inventory kept_;  // of the earlier report
  std::vector<std::string> warnings_;
  OutputFile failure_list_;
  bool is_known_list_an_input_ = false;
  std::size_t failures_ = 0;
  std::size_t examples_ = 0;
};

}  // namespace assay
