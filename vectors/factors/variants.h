// Cases that differ from a given one in a factor, or only in their elements.
#pragma once

#include <optional>

#include "vectors/factors/factor.h"

namespace assay {

// Null if the op has no factors, or if they cannot describe the case.
const Factors* factors_of(const Case& any);

// Each of these keeps the id, which decides where buffers lie. It gives nothing if the result has
// no answer, or would take more than that much work.

// With as much of its data as that leaves. Its earlier cases change alike.
std::optional<Case> with_factors(const Case& valid, const Settings& settings,
                                 std::int64_t most_work);

// With new elements and scales. The hidden factors are taken from `like`.
std::optional<Case> with_new_data(Random& random, const Case& valid, const FactorValues& like);

}  // namespace assay
