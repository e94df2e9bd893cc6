// SUB's families beyond those of its pattern.
#pragma once

#include "vectors/cases/family.h"
#include "vectors/derived/elementwise/recipe.h"
#include "vectors/ops/tfl/sub/paths.h"

namespace assay::tfl::sub {

Families sum_families();
Families domain_families();
Families margin_families();
Family unsuitable_shifts_family();

}  // namespace assay::tfl::sub
