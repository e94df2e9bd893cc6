// How the cases of an LSTM are drawn.
#pragma once

#include "reference/frame/lstm_gates.h"
#include "reference/patterns/recurrence.h"
#include "vectors/cases/family.h"

namespace assay::tfl::unidirectional_sequence_lstm {

struct Extents {
  std::int64_t batch = 1;
  std::int64_t steps = 1;
  std::int64_t size = 1;
  std::int64_t units = 1;
};

// In i8, like a trained layer: the gates' arguments spread to about 2, and the states are in use.
Case drawn_layer(Random& random, const Extents& extents);
// That layer in the draw's type.
Case in_type(Draw& draw, Case quantized);

Tensor& operand(Case& test, const Input& input);
// The weights get the scale at which their sum is rescaled by this ratio.
void set_ratio(Case& test, const Input& weights, float ratio);

// Units whose products lie one step from a tie of the shift after them.
Case with_last_bits(Draw& draw);

}  // namespace assay::tfl::unidirectional_sequence_lstm
