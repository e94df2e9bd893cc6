// Operands seen along one axis, and results that are made of their elements.
#pragma once

#include <optional>
#include <vector>

#include "oracle/formulas/quantized.h"

namespace assay::opinion {

// Nothing if there is no such axis. One that is negative counts from the end.
std::optional<std::int64_t> resolved_axis(std::int64_t given, std::size_t rank);

// A shape as three axes, of which the middle one is the given one.
struct Around {
  Around(const Shape& shape, std::int64_t axis);

  std::int64_t outer;
  std::int64_t extent;
  std::int64_t inner;
};

// U1 of an op that takes any type: each output has that of x, and these other inputs are i32.
Refusal check_moved_types(const Question& question, std::initializer_list<std::size_t> others);

// `count` indices of the axis, from `first` on.
Output slab(const Operand& x, std::int64_t axis, std::int64_t first, std::int64_t count);
// Appends that many neighbouring elements of x.
void append_elements(Output& result, const Operand& x, std::int64_t first, std::int64_t count);

}  // namespace assay::opinion
