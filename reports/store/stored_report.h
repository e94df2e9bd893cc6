// A report's folder, read back.
#pragma once

#include <filesystem>
#include <functional>

#include "reports/store/json_report.h"
#include "vectors/format/json_reader.h"

namespace assay {

inline constexpr std::size_t kMaxReportBytes = std::size_t{512} << 20;

// All of it throws Error, with file and line, if the report is damaged or from a newer assay.
class StoredReport {
 public:
  // A folder, or its report.json.
  explicit StoredReport(const std::filesystem::path& path);
  StoredReport(const StoredReport&) = delete;
  StoredReport& operator=(const StoredReport&) = delete;

  Json json() const { return json_; }
  // The examples' files lie in this folder.
  Report read() const;
  std::map<std::string, Incident> incidents() const;
  // Of its failures, and of those that it excused.
  std::vector<FailureNote> notes(OpCatalog ops) const;
  // Its known.jsonl, if that is as the run wrote it.
  std::optional<std::string> known_list() const;
  void for_each_failure(const std::function<void(const FailureEntry&)>& visit) const;

 private:
  std::filesystem::path file_;
  JsonReader reader_;
  Json json_;
};

// Only the case and the reproducer are filled in.
FailureEntry read_failure_files(const FailureFiles& files);

}  // namespace assay
