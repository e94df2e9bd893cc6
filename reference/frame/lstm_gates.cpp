#include "reference/frame/lstm_gates.h"

#include "reference/frame/features.h"

namespace assay::frame::lstm {

int cell_exponent(const Case& valid) {
  return static_cast<int>(exponent_of(input_of(valid, kCell.position).scale));
}

std::pair<Word, Word> gate_sums(Lane& l, const Gate& gate) {
  const Word x = l.each(kX) + l.parameter("input_offset");
  const Word hidden = l.each(kHidden) - l.parameter("output_offset");
  const auto named = [&](const Names& names, Word total) {
    return step_of(names.result, "sum", l.test[kX].type() == kI16 ? fits(total, kWideSum) : total);
  };
  return {named(gate.of_x, sum(x * l.each(gate.over_x)) + l[gate.bias]),
          named(gate.of_hidden, sum(hidden * l.each(gate.over_hidden)))};
}

Word clipped_cell(Lane& l, Word cell) {
  const Word clip = l.parameter("cell_clip");
  const Word low = select(clip < 0, INT16_MIN, -clip);
  return clamp(cell, low, select(clip < 0, INT16_MAX, clip));
}

}  // namespace assay::frame::lstm
