// The failures of an earlier report, for --baseline.
#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>

#include "reports/record/report.h"

namespace assay {

class Baseline {
 public:
  Baseline() = default;
  // From a report's folder or its report.json. Throws Error if that run's ids stood for other cases
  // than this one's.
  Baseline(const std::filesystem::path& report, const RunContext& now, OpCatalog ops);

  // Null if the case did not fail then.
  const FailureNote* failure_of(const std::string& id) const;
  // Only the same wrong answer to the same case.
  bool excuses(const Verdict::Evidence& evidence) const;
  bool excuses_incident(const std::string& cause) const { return incidents_.contains(cause); }

  // Failures of which the report has kept no answer, so that they excuse nothing.
  std::size_t without_answers() const;

 private:
  std::unordered_map<std::string, FailureNote> failures_;
  std::map<std::string, Incident> incidents_;
};

}  // namespace assay
