// Points at which to evaluate a claim.
#pragma once

#include "reference/terms/evaluate.h"

namespace assay::terms {

// What trying every point would cost. It saturates.
std::uint64_t cost_of_all_points(const Trial& trial);
std::optional<Assignment> search_all_points(const Trial& trial);

// Small values, the ends of each type, the claim's own constants, and random ones.
std::optional<Assignment> search_samples(const Trial& trial, std::uint64_t count);

// One at which the claim is false too, with as many zeros and small values as it allows.
Assignment plainest(Term claim, Assignment point);

}  // namespace assay::terms
