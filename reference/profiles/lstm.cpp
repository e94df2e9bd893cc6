// LiteRT's LSTM in i8. It has series where TFLite Micro has a table, and shifts where that
// rescales.
#include "reference/frame/lstm_gates.h"
#include "reference/numeric/fixed_functions.h"
#include "reference/profiles/departure.h"

namespace assay::frame {
namespace {

Word rescaled_by(Lane& l, Word x, const Names& names) {
  return rescale(x, {l.parameter(names.multiplier), l.parameter(names.shift), Word(),
                     Rounder::twice, false, names});
}

Word tanh_by_series(Word x, int fraction) {
  const Word t = fixed_tangent<16>(fixed_exponential<16>(min(x, -x), fraction - 1));
  return select(x == 0, 0, select(x < 0, -t, t));
}

Word gate_by_series(Lane& l, const lstm::Gate& gate) {
  const auto [of_x, of_hidden] = lstm::gate_sums(l, gate);
  const Word first = saturate(rescaled_by(l, of_x, gate.of_x), kI16);
  const Word x = saturate(first + rescaled_by(l, of_hidden, gate.of_hidden), kI16);
  if (gate.name == lstm::kCellGate.name)
    return step(gate.name, tanh_by_series(x, 12), "TAN(EXP(-2 |gx + gh|)), in 16 bits");
  const Word v = fixed_reciprocal<16>(fixed_exponential<16>(min(x, -x), 12));
  return step(gate.name, select(x == 0, 1 << 14, select(x < 0, INT16_MAX - v, v)),
              "REC(EXP(-|the sum of its two parts|)), in 16 bits");
}

}  // namespace

Word lstm_by_series(Lane& l) {
  using namespace lstm;
  const int exponent = cell_exponent(l.test);
  const Word kept = step("kept", rounding_shift(gate_by_series(l, kForgetGate) * l[kCell], 15));
  const Word i = gate_by_series(l, kInputGate);
  const Word added = step("added", rounding_shift(i * gate_by_series(l, kCellGate), 30 + exponent));
  const Word cell = clipped_cell(l, kept + added);
  if (l.gives({kNewCell})) return cell;
  const Word t =
      step("t", tanh_by_series(step("c", cell), -exponent), "TAN(EXP(-2 |c|)), in 16 bits");
  const Word shown = rescaled_by(l, gate_by_series(l, kOutputGate) * t, kShown);
  return saturate(shown + l.parameter("output_offset"), kI8);
}

}  // namespace assay::frame
