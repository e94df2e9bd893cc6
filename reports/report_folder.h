#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "reports/report.h"
#include "vectors/format/files.h"

namespace assay {

// The folder behind --report. Failures go to disk as they come, but nothing of an earlier report
// changes before `commit`, and no file is replaced or removed unless a report put it there.
class ReportFolder {
 public:
  explicit ReportFolder(const std::filesystem::path& folder);

  // Throws Error if this report would replace or remove the file, or any in the folder.
  void protect(const std::filesystem::path& input) const;

  // `reproducer` is written too, if it has an extension.
  FailureFiles add(const Verdict::Evidence& evidence, std::string_view extension,
                   std::string_view reproducer);
  void commit(const Report& report);

 private:
  void claim(const std::string& name);
  void write_report_json(const Report& report);

  Staging staging_;
  std::set<std::string> earlier_;
  std::vector<std::string> names_;
  OutputFile failure_list_;
  std::size_t failures_ = 0;
};

}  // namespace assay
