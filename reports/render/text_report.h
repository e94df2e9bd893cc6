#pragma once

#include <string>

#include "reports/record/report.h"

namespace assay {

// For a terminal or a CI log. The verdict is the last line.
std::string to_text(const Report& report, bool colour);

// That line alone, without its end.
std::string verdict_line(const Report& report, bool colour);

}  // namespace assay
