// Holds an answer against an expectation.
#pragma once

#include <optional>

#include "reports/verdict.h"

namespace assay {

// Nothing if the reference allows it. The case must not be Unspecified.
std::optional<Failure> find_fault(const Golden& golden, const Computed& computed);

Verdict judge(Golden golden, const Answer& answer);

}  // namespace assay
