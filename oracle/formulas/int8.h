// The checks of the ops that take i8 alone, whose operands may have a scale for each channel.
#pragma once

#include <initializer_list>

#include "oracle/formulas/quantized.h"

namespace assay::opinion {

inline Refusal check_int8(std::initializer_list<const Operand*> operands) {
  return check_quantized("i8", operands);
}

// The same for one that may have a scale for each index of an axis, in a tensor of that shape.
Refusal check_int8_by_axis(const Operand& x, const Shape& shape);
// For each lane of such a tensor, which of the scales is its own.
Integers scale_positions(const Operand& x, const Shape& shape);

}  // namespace assay::opinion
