// This folder imitates the faults of real runtimes, so that a list of known failures excuses the
// answers that those faults give and no others. docs/findings.md describes each.
#pragma once

#include <optional>
#include <string_view>

#include "vectors/cases/op_generators.h"

namespace assay::runtimes {

// For the lists alone: the cases that a fault can reach, and what it gives on them.
Predicate predicting(std::string_view name, std::string_view meaning, bool (*holds)(const Case&),
                     AnswerPrediction gives);

// Null unless the answer is one tensor of the first input's type, with no scale of its own making.
const Tensor* only_output(const Case& valid, const Computed& got);

// Nothing if the case has no answer under that profile.
std::optional<ExpectedTensor> result_under(const Case& test, std::string_view profile);

// Whether the answer is the right one for `mistaken`, the case that the runtime in effect computes.
bool answers_instead(const Case& mistaken, std::string_view profile, const Computed& got);

}  // namespace assay::runtimes
