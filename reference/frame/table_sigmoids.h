// The logistic function and the hyperbolic tangent of an i16, which share one table. The argument
// is in steps of 1 / 12288, and the result has 15 fraction bits.
#pragma once

#include "reference/lane/word.h"

namespace assay::frame {

// An op that calls one of these several times tells the steps of each call in words of its own.
enum class Steps { named, unnamed };

Word logistic_from_table(Word s, Steps steps = Steps::named);
Word tanh_from_table(Word s, Steps steps = Steps::named);

}  // namespace assay::frame
