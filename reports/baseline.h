// The failures of an earlier report, for --baseline.
#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>

#include "reports/report.h"

namespace assay {

// From a report's folder or its report.json, by id. Throws Error if that run's ids stood for other
// cases than this one's.
std::unordered_map<std::string, FailureNote> read_baseline(const std::filesystem::path& report,
                                                           const RunContext& now);

}  // namespace assay
