#include "reference/patterns/broadcast.h"

#include "reference/patterns/addressing.h"

namespace assay::frame {
namespace {

// Counted from the right; nothing where the operand has no such axis.
std::optional<std::int64_t> extent_from_right(const Shape& shape, std::size_t position) {
  if (position >= shape.size()) return std::nullopt;
  return shape[shape.size() - 1 - position];
}

enum class Stretched { a, b, neither };

Stretched stretched(std::optional<std::int64_t> a, std::optional<std::int64_t> b) {
  if (!a) return Stretched::a;
  if (!b) return Stretched::b;
  if (a == 1) return Stretched::a;
  return b == 1 ? Stretched::b : Stretched::neither;
}

}  // namespace

std::optional<Shape> broadcast_shape(const Shape& a, const Shape& b) {
  Shape result(std::max(a.size(), b.size()));
  for (std::size_t position = 0; position < result.size(); ++position) {
    const std::int64_t of_a = extent_from_right(a, position).value_or(1);
    const std::int64_t of_b = extent_from_right(b, position).value_or(1);
    if (of_a != of_b && of_a != 1 && of_b != 1) return std::nullopt;
    result[result.size() - 1 - position] = of_a == 1 ? of_b : of_a;
  }
  return result;
}

Integers broadcast_steps(const Shape& operand, std::size_t result_rank) {
  Integers steps = row_major_steps(operand);
  for (std::size_t axis = 0; axis < operand.size(); ++axis)
    steps[axis] *= operand[axis] == 1 ? 0 : 1;
  steps.insert(steps.begin(), result_rank - operand.size(), 0);
  return steps;
}

std::int64_t broadcast_runs(const Shape& a, const Shape& b) {
  std::int64_t runs = 0;
  Stretched current = Stretched::neither;
  for (std::size_t position = 0; position < std::max(a.size(), b.size()); ++position) {
    const auto of_a = extent_from_right(a, position);
    const auto of_b = extent_from_right(b, position);
    if (of_a == 1 && of_b == 1) continue;
    if (runs == 0 || stretched(of_a, of_b) != current) ++runs;
    current = stretched(of_a, of_b);
  }
  return runs;
}

}  // namespace assay::frame
