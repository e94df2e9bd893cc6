#pragma once

#include "vectors/cases/traits.h"

namespace assay::affine {

// Of the attribute `map`, as it was typed.
Traits map_traits();

}  // namespace assay::affine
