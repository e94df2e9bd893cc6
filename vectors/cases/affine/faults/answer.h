// What the faults of the affine ops share.
#pragma once

#include <optional>

#include "reference/affine/expr.h"
#include "vectors/faults/fault.h"

namespace assay::affine {

// The map's text, or nothing if it is too large to write out.
std::optional<FaultEffect> answer_with(const Map& map);

}  // namespace assay::affine
