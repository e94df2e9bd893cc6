#include "oracle/formulas/axes.h"

namespace assay::opinion {

std::optional<std::int64_t> resolved_axis(std::int64_t given, std::size_t rank) {
  const auto axes = static_cast<std::int64_t>(rank);
  if (given < -axes || given >= axes) return std::nullopt;
  return (given + axes) % axes;
}

Around::Around(const Shape& shape, std::int64_t axis)
    : outer(lane_count({shape.begin(), shape.begin() + axis})),
      extent(shape[axis]),
      inner(lane_count({shape.begin() + axis + 1, shape.end()})) {}

Refusal check_moved_types(const Question& question, std::initializer_list<std::size_t> others) {
  for (const std::size_t position : others) {
    if (question.input(position).type != "i32") return undefined("an input is not i32");
  }
  for (const Operand& output : question.declared_outputs) {
    if (output.type != question.input(0).type)
      return undefined("an output does not have the type of x");
  }
  return std::nullopt;
}

Output slab(const Operand& x, std::int64_t axis, std::int64_t first, std::int64_t count) {
  Output result{x.shape, {}};
  result.shape[axis] = count;
  if (lane_count(result.shape) == 0) return result;
  const auto [outer, extent, inner] = Around(x.shape, axis);
  for (std::int64_t row = 0; row < outer; ++row)
    append_elements(result, x, (row * extent + first) * inner, count * inner);
  return result;
}

void append_elements(Output& result, const Operand& x, std::int64_t first, std::int64_t count) {
  const auto* start = static_cast<const std::uint8_t*>(x.data) + first * x.element_size;
  result.data.insert(result.data.end(), start, start + count * x.element_size);
}

}  // namespace assay::opinion
