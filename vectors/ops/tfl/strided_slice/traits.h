#pragma once

#include "vectors/cases/traits.h"

namespace assay::tfl::strided_slice {

Traits traits();

}  // namespace assay::tfl::strided_slice
