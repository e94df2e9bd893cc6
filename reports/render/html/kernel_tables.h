// What the page shows of a user's own code: its functions, and the source that was not reached.
#pragma once

#include <string>

#include "reports/record/report.h"

namespace assay {

std::string kernel_tables(const Report& report);

}  // namespace assay
