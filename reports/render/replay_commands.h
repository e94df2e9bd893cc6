// The commands that a report offers, to run or explain a failure again.
#pragma once

#include <string>

#include "reports/record/report.h"

namespace assay {

// Empty for results from a file, which cannot be run again from here.
std::string replay_command(const RunContext& context, const Example& example);
std::string explain_command(const RunContext& context, const FailureGroup& group);
// Empty unless it is a campaign that one command repeats.
std::string repeat_command(const RunContext& context);

}  // namespace assay
