// The parts of report.json. docs/running.md specifies it.
#pragma once

#include <string>

#include "reports/report.h"

namespace assay {

inline constexpr int kReportVersion = 1;

// A failed case as a vector that replays it, with what was observed beside it.
std::string failure_case_json(const Verdict::Evidence& evidence);

// An element of "failures".
std::string failure_json(const Verdict::Evidence& evidence, std::string_view file,
                         std::string_view case_json);

// The start of the file, up to the open list of "failures".
std::string report_json_head(const Report& report);

}  // namespace assay
