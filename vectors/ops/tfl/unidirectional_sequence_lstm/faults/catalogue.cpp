#include <algorithm>

#include "reference/core/concatenate.h"
#include "reference/frame/lstm_gates.h"
#include "reference/registry/descriptors.h"
#include "vectors/derived/faults/faults.h"

namespace assay::tfl::unidirectional_sequence_lstm {
namespace {

using namespace frame::lstm;

void swap_two_gates(Case& test) {
  for (const auto part : {&Gate::over_x, &Gate::over_hidden, &Gate::bias})
    std::swap(test.inputs[(kForgetGate.*part).position], test.inputs[(kOutputGate.*part).position]);
}

void transpose_a_matrix(Case& test) {
  Tensor& w = *test.inputs[kCellGate.over_hidden.position];
  const Tensor right = w;
  const std::size_t units = w.shape()[0];
  for (std::size_t lane = 0; lane < w.size(); ++lane)
    w.set_bits(lane, right.bits(lane % units * units + lane / units));
}

}  // namespace

Faults faults() {
  const auto misreading = [](std::string_view slip, std::string summary, void (*change)(Case&)) {
    return derived::misreading(descriptor(), slip, std::move(summary), change);
  };
  return concatenate(
      Faults{misreading("swapped-gates", "the forget gate and the output gate change places",
                        swap_two_gates),
             misreading("transposed-weights", "the weights of the hidden state are read transposed",
                        transpose_a_matrix),
             misreading("reset-cell", "the cell starts from 0 at each call",
                        [](Case& c) { std::ranges::fill(c.inputs[kCell.position]->bytes(), 0); }),
             misreading("no-clip", "cell_clip is ignored",
                        [](Case& c) { c.attributes.set("cell_clip", 0.0F); })},
      derived::loop_faults(descriptor()));
}

}  // namespace assay::tfl::unidirectional_sequence_lstm
