// A second opinion on tfl.pack, which takes a row of each input in turn.
#include <algorithm>

#include "oracle/formulas/axes.h"

namespace assay::opinion::tfl::pack {
namespace {

Output stacked(const Question& question, std::int64_t axis) {
  Output result{question.input(0).shape, {}};
  result.shape.insert(result.shape.begin() + axis, std::ssize(question.inputs));
  if (lane_count(result.shape) == 0) return result;
  const Around around(result.shape, axis);
  for (std::int64_t row = 0; row < around.outer; ++row) {
    for (const auto& part : question.inputs)
      append_elements(result, *part, row * around.inner, around.inner);
  }
  return result;
}

Opinion answer(const Question& question) {
  const auto& parts = question.inputs;
  if (parts.empty() || !question.has_operands(parts.size()))
    return rejected("it takes one input or more, and none may be left out");
  const Operand& x = question.input(0);
  const auto in_all = [&](auto holds) {
    return std::ranges::all_of(parts, [&](const auto& part) { return holds(*part); });
  };
  if (!question.keeps_its_type() ||
      !in_all([&](const Operand& part) { return part.type == x.type; }))
    return undefined("the operands differ in type");
  if (question.attributes.integer("values_count") != std::ssize(parts))
    return rejected("values_count is not the number of inputs");
  const auto axis = resolved_axis(question.attributes.integer("axis"), x.shape.size() + 1);
  if (!axis) return rejected("the result has no such axis");
  if (!in_all([&](const Operand& part) { return part.shape == x.shape; }))
    return rejected("the inputs differ in shape");
  if (!in_all([&](const Operand& part) {
        return part.scales.size() <= 1 && scale_or_0(part) == scale_or_0(x) &&
               zero_point_or_0(part) == zero_point_or_0(x);
      }))
    return undefined("the inputs differ in their quantization");
  if (const Refusal refusal = check_same_quantization(x, question.declared_outputs))
    return *refusal;
  return computed(stacked(question, *axis));
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::pack
