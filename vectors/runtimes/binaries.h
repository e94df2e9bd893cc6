#pragma once

#include <vector>

#include "vectors/cases/op_generators.h"

namespace assay::runtimes {

// Where real runtimes go wrong in any op that broadcasts a and b to an empty result.
std::vector<Predicate> empty_departures();

// Those, and where they go wrong in ADD, SUB and MUL alike. `in_tflm` predicts the op at high
// ranks.
std::vector<Predicate> binary_departures(AnswerPrediction in_tflm);

}  // namespace assay::runtimes
