// One report, or several side by side, for a CI server or a browser. The size of each grows with
// the groups, and not with the failures.
#pragma once

#include <span>
#include <string>

#include "reports/record/report.h"

namespace assay {

// A test suite for each report, and a test case for each op and type.
std::string to_junit(std::span<const Report> reports);
std::string to_markdown(std::span<const Report> reports);
// It has no script, and loads nothing.
std::string to_html(std::span<const Report> reports);

}  // namespace assay
