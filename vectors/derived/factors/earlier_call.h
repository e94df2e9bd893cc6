// The call that comes before a case in a sequence. It differs from the case in one thing, as when a
// runtime goes on to the next input or layer.
#pragma once

#include "vectors/factors/factor.h"

namespace assay::derived {

enum Change {
  new_input,
  new_weights,
  new_bias,
  last_weights,
  input_zero,
  output_zero,
  any_scale,
  doubled_scale,
  new_activation,
  all_but_shapes,
  kChanges
};

// For an op that lacks the thing, something else changes. `values` are the case's own.
Case earlier_call(Random& random, const Case& valid, Change change, const FactorValues& values);

}  // namespace assay::derived
