#pragma once

#include <string>

#include "reports/record/report.h"

namespace assay {

// A figure of the group's wrong operand pairs; empty if it has counted none.
std::string heat_map(const Report::Group& entry);

}  // namespace assay
