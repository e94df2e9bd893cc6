// A second opinion on tfl.concatenation, from Eigen's blocks.
#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "oracle/formulas/axes.h"
#include "oracle/formulas/by_eigen.h"
#include "oracle/formulas/quantized.h"

namespace assay::opinion::tfl::concatenation {
namespace {

using Parts = std::span<const std::optional<Operand>>;

// Nothing if the parts differ along another axis.
std::optional<Shape> joined_shape(Parts parts, std::int64_t axis) {
  Shape shape = parts.front()->shape;
  for (const auto& part : parts.subspan(1)) {
    if (part->shape.size() != shape.size()) return std::nullopt;
    for (std::int64_t i = 0; i < std::ssize(shape); ++i) {
      if (i != axis && part->shape[i] != shape[i]) return std::nullopt;
    }
    shape[axis] += part->shape[axis];
  }
  return shape;
}

Refusal check_one_quantization(Parts parts, std::span<const Operand> outputs) {
  const Operand& first = *parts.front();
  for (const auto& part : parts.subspan(1)) {
    if (part->scales.size() > 1 || scale_or_0(*part) != scale_or_0(first) ||
        zero_point_or_0(*part) != zero_point_or_0(first))
      return undefined("the inputs differ in their quantization");
  }
  return check_same_quantization(first, outputs);
}

Output joined(Parts parts, std::int64_t axis, const Shape& shape) {
  if (lane_count(shape) == 0) return {shape, {}};
  std::vector<std::span<const std::uint8_t>> blocks;
  for (const auto& part : parts) {
    blocks.emplace_back(static_cast<const std::uint8_t*>(part->data),
                        lane_count(part->shape) * part->element_size);
  }
  return {shape, side_by_side(blocks, lane_count({shape.begin(), shape.begin() + axis}))};
}

Opinion answer(const Question& question) {
  const Parts parts = question.inputs;
  if (parts.empty() || !question.has_operands(parts.size()))
    return rejected("it takes one input or more, and none may be left out");
  const Operand& first = question.input(0);
  const auto has_its_type = [&](const auto& part) { return part->type == first.type; };
  if (!std::ranges::all_of(parts, has_its_type) || !question.keeps_its_type())
    return undefined("the operands differ in type");
  if (first.shape.empty()) return undefined("the first input is a scalar");

  const auto axis = resolved_axis(question.attributes.integer("axis"), first.shape.size());
  if (!axis) return rejected("the inputs have no such axis");
  const std::optional<Shape> shape = joined_shape(parts, *axis);
  if (!shape) return rejected("the shapes differ along another axis");
  if (question.attributes.text("activation") != "NONE") return rejected("it has an activation");
  if (const Refusal refusal = check_one_quantization(parts, question.declared_outputs))
    return *refusal;
  if (const Refusal refusal = check_size(*shape)) return *refusal;
  return computed(joined(parts, *axis, *shape));
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::concatenation
