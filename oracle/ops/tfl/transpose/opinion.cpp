// A second opinion on tfl.transpose, which sends each element of x to its place.
#include <algorithm>
#include <cstring>

#include "oracle/formulas/axes.h"

namespace assay::opinion::tfl::transpose {
namespace {

// `pitches` has, for each axis of x, how far a step along it moves in the result.
Output scattered(const Operand& x, const Shape& shape, const Integers& pitches) {
  const std::int64_t count = lane_count(shape);
  Output result{shape, std::vector<std::uint8_t>(count * x.element_size)};
  for (std::int64_t lane = 0; lane < count; ++lane) {
    std::int64_t place = 0;
    std::int64_t rest = lane;
    for (std::size_t axis = shape.size(); axis-- > 0; rest /= x.shape[axis])
      place += rest % x.shape[axis] * pitches[axis];
    std::memcpy(&result.data[place * x.element_size],
                static_cast<const std::uint8_t*>(x.data) + lane * x.element_size, x.element_size);
  }
  return result;
}

Opinion answer(const Question& question) {
  if (!question.has_operands(2)) return rejected("it takes x and perm");
  if (const Refusal refusal = check_moved_types(question, {1})) return *refusal;
  const Operand& x = question.input(0);
  const Operand& perm = question.input(1);
  if (perm.shape != Shape{std::ssize(x.shape)})
    return rejected("perm is not a number for each axis");
  Integers axes;
  Shape shape;
  for (const std::int32_t given : lanes_of<std::int32_t>(perm)) {
    const auto axis = resolved_axis(given, x.shape.size());
    if (!axis || std::ranges::count(axes, *axis) > 0) return rejected("perm is no permutation");
    axes.push_back(*axis);
    shape.push_back(x.shape[*axis]);
  }
  if (const Refusal refusal = check_same_quantization(x, question.declared_outputs))
    return *refusal;
  Integers pitches(axes.size());
  for (std::int64_t i = 0; i < std::ssize(axes); ++i) pitches[axes[i]] = Around(shape, i).inner;
  return computed(scattered(x, shape, pitches));
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::transpose
