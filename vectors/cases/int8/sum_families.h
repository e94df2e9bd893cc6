// The families that the convolutions and FULLY_CONNECTED share.
#pragma once

#include "vectors/cases/int8/sum_recipe.h"

namespace assay::int8 {

Families sum_families(const SumKind& kind);
// Those, and the ones for a window.
Families convolution_families(const SumKind& kind);

// `smallest` has a 3 x 3 filter on one pixel, and two channels on each side.
void add_sum_domain_families(Families& families, const SumKind& kind,
                             std::vector<Spoiler> constraints, std::vector<Spoiler> domain);
void with_a_weight_zero_point(Case& test);

}  // namespace assay::int8
