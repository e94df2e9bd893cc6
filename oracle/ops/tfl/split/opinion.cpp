// A second opinion on tfl.split, from Eigen's blocks.
#include <algorithm>
#include <utility>
#include <vector>

#include "oracle/formulas/axes.h"
#include "oracle/formulas/by_eigen.h"
#include "oracle/formulas/quantized.h"

namespace assay::opinion::tfl::split {
namespace {

Opinion parts_of(const Operand& x, std::int64_t axis, std::int64_t count) {
  Shape shape = x.shape;
  shape[axis] /= count;
  Opinion opinion{.outputs = std::vector<Output>(count, {shape, {}})};
  if (lane_count(shape) == 0) return opinion;
  const std::span bytes(static_cast<const std::uint8_t*>(x.data),
                        lane_count(x.shape) * x.element_size);
  auto blocks = column_blocks(bytes, lane_count({shape.begin(), shape.begin() + axis}), count);
  for (std::int64_t k = 0; k < count; ++k) opinion.outputs[k].data = std::move(blocks[k]);
  return opinion;
}

Opinion answer(const Question& question) {
  if (!question.has_inputs(2)) return rejected("it takes the axis and x");
  const Operand& axes = question.input(0);
  const Operand& x = question.input(1);
  const std::vector<Operand>& outputs = question.declared_outputs;
  const std::int64_t count = question.attributes.integer("num_splits");
  // A case may declare only the first few. A count below 1 has its own rule, further down.
  if (std::ssize(outputs) > std::max<std::int64_t>(count, 1))
    return rejected("there are more outputs than num_splits");
  if (axes.type != "i32") return undefined("the axis is not i32");
  for (const Operand& output : outputs) {
    if (output.type != x.type) return undefined("an output does not have the type of x");
  }
  if (lane_count(axes.shape) != 1) return undefined("the axis is not one element");

  if (count < 1) return rejected("num_splits is not positive");
  const auto axis = resolved_axis(lanes_of<std::int32_t>(axes).front(), x.shape.size());
  if (!axis) return rejected("x has no such axis");
  if (x.shape[*axis] % count != 0) return rejected("num_splits does not divide the extent");
  if (const Refusal refusal = check_same_quantization(x, outputs)) return *refusal;
  return parts_of(x, *axis, count);
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::split
