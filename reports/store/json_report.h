// The parts of report.json. docs/reports.md specifies it.
#pragma once

#include <string>

#include "reports/record/report.h"

namespace assay {

inline constexpr int kReportVersion = 1;

// In elements. A larger case is stored without its expected and its observed answer.
inline constexpr std::size_t kLargestWholeCase = 1 << 18;

// An element of "failures", and its files.
struct FailureEntry {
  FailureNote note;
  std::string detail;
  std::string backend_output;
  // A vector that replays it, with what was observed beside it. Empty if only its id is kept.
  std::string case_json = {};
  std::string extension = {};  // of the reproducer, if there is one
  std::string reproducer = {};
};

// `hypothesis` is for `explain` to set beside the reference.
FailureEntry entry_of(const Verdict::Evidence& evidence, std::string_view hypothesis = {});
FailureEntry entry_without_the_case(const Verdict::Evidence& evidence);
std::string failure_json(const FailureEntry& entry, std::string_view file);

// The start of the file, up to the open list of "failures".
std::string report_json_head(const Report& report);
// Its end, with the SHA-256 of the files beside it.
std::string report_json_tail(const std::map<std::string, std::string>& files);

// For reports that stand side by side, each in the folder of that name.
std::string overview_json(std::span<const Report> reports, const std::vector<std::string>& folders);

inline constexpr std::array<std::string_view, 3> kWhenNames{"always", "aligned", "misaligned"};
inline constexpr std::array<std::string_view, 4> kTopicNames{"case", "position", "value",
                                                             "direction"};

}  // namespace assay
