// The faults that the two pools share.
#pragma once

#include "vectors/cases/int8/faults/kinds.h"

namespace assay::int8 {

Catalogue pool_faults(std::string_view prefix);

// A pool with another rule for the raw lanes of a window.
Fault::Run pooling(std::int64_t (*reduce)(const Integers& lanes, std::int64_t zero_point));

}  // namespace assay::int8
