// The cases of a layer's f32 forms are drawn in i8, and are then turned into floats.
#pragma once

#include "reference/core/case.h"
#include "reference/frame/op.h"
#include "reference/random/random.h"

namespace assay {

// Most sums of the result are exact in any order. One small case in three has full significands,
// and so gets intervals.
Case in_floats(Random& random, Case quantized, const frame::Form& form);

}  // namespace assay
