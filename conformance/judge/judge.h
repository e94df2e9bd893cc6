// Holds an answer against an expectation.
#pragma once

#include <optional>

#include "reports/record/verdict.h"

namespace assay {

// A number that rises by one from each value of the type to the next.
std::optional<Bits> ordinal(ElementType type, Bits bits);

// Such a case is not run: it is Unspecified, or its map is proved to have no value at any point.
bool has_no_right_answer(const Golden& golden);

// Nothing if the reference allows it. The case must not be Unspecified.
std::optional<Failure> find_fault(const Golden& golden, const Computed& computed);

Verdict judge(Golden golden, const Answer& answer);

}  // namespace assay
