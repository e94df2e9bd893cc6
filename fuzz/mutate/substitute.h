#pragma once

#include <cstdint>
#include <vector>

#include "reference/core/case.h"
#include "reference/random/random.h"

namespace assay {

// A kernel had the value `seen` on this case. Gives a few cases on which it may have `wanted`
// there, each with one change: to a zero point, an element, an extent, an attribute or a scale.
// They may be invalid.
std::vector<Case> substitutions(Random& random, const Case& test, std::int64_t seen,
                                std::int64_t wanted);

}  // namespace assay
