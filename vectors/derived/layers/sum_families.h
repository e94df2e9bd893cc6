// The families that the convolutions and FULLY_CONNECTED share.
#pragma once

#include "vectors/cases/int8/sum_recipe.h"

namespace assay::int8 {

// For any contraction: its own way to lay out a layer of those sizes, with one group.
Case blank_layer(Draw& draw, const Sizes& sizes);

Families sum_families(Blank blank);
// Those, and the ones for a window.
Families convolution_families(Blank blank);

// For weights that are packed, several to a byte. They have no shares yet.
Family packing_family();
Family packed_sums_family();

void with_a_weight_zero_point(Case& test);

}  // namespace assay::int8
