#pragma once

#include "vectors/cases/family.h"

namespace assay::tfl::svdf {

// The ordinary one comes first.
Families step_families();

Families rounding_families();

}  // namespace assay::tfl::svdf
