// What the terminal shows of a user's own code: its functions, and the source that was not reached.
#pragma once

#include "reports/record/report.h"

namespace assay {

// Each is empty if the report has nothing to say of that.
Words function_table(const Report& report);
Words coverage_lines(const Report& report);

}  // namespace assay
