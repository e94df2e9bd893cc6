// A second opinion on tfl.logical_and, from Eigen's broadcasting.
#include <optional>
#include <vector>

#include "oracle/formulas/by_eigen.h"
#include "oracle/formulas/quantized.h"

namespace assay::opinion::tfl::logical_and {
namespace {

Output conjunction(const Operand& a, const Operand& b, const Shape& shape) {
  const auto left = lanes_of<std::uint8_t>(a);
  const auto right = lanes_of<std::uint8_t>(b);
  const Integers in_a = broadcast_positions(a.shape, shape);
  const Integers in_b = broadcast_positions(b.shape, shape);
  Output result{shape, std::vector<std::uint8_t>(in_a.size())};
  for (std::size_t i = 0; i < in_a.size(); ++i)
    result.data[i] = left[in_a[i]] != 0 && right[in_b[i]] != 0 ? 1 : 0;
  return result;
}

Opinion answer(const Question& question) {
  if (!question.has_operands(2)) return rejected("it takes two inputs");
  const Operand& a = question.input(0);
  const Operand& b = question.input(1);
  if (a.type != "i1" || b.type != "i1" || !question.keeps_its_type())
    return undefined("an operand is not i1");
  const std::optional<Shape> shape = broadcast_shape(a.shape, b.shape);
  if (!shape) return rejected("the shapes do not broadcast");
  if (const Refusal refusal = check_size(*shape)) return *refusal;
  return computed(conjunction(a, b, *shape));
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::logical_and
