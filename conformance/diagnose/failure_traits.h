#pragma once

#include <string_view>
#include <vector>

#include "reports/record/verdict.h"
#include "vectors/cases/traits.h"

namespace assay {

// The phrases of the traits of the whole case.
std::vector<std::string_view> trait_phrases(const Case& any, TraitSet left_out = 0);

// Those, and what every wrong lane has: its place, its values, the direction of its error.
FailureTraits traits_of_failure(const Verdict::Evidence& evidence, bool wants_values = true);

}  // namespace assay
