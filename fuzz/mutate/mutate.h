#pragma once

#include "reference/core/case.h"
#include "reference/random/random.h"

namespace assay {

// The case with one thing changed: some lanes, a scale, an attribute, an axis, or what its op's own
// hook changes. The result may be invalid.
Case mutate(Random& random, Case test);

}  // namespace assay
