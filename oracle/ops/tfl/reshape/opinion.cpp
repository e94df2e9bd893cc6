// A second opinion on tfl.reshape.
#include <algorithm>

#include "oracle/formulas/int8.h"

namespace assay::opinion::tfl::reshape {
namespace {

Shape requested_shape(const Question& question) {
  const Operand* operand = question.optional_input(1);
  if (operand != nullptr && operand->type == "i32" && operand->shape.size() == 1) {
    const auto extents = lanes_of<std::int32_t>(*operand);
    return {extents.begin(), extents.end()};
  }
  const Shape shape = question.attributes.integers("new_shape");
  return shape == Shape{0} ? Shape{} : shape;
}

Opinion answer(const Question& question) {
  if (!question.has_operands(1, 1)) return rejected("it takes x and perhaps a shape");
  if (!question.keeps_its_type()) return undefined("the output does not have the type of x");

  const Operand& x = question.input(0);
  const std::int64_t count = lane_count(x.shape);
  Shape shape = requested_shape(question);
  const auto inferred = std::ranges::find(shape, -1);
  if (inferred != shape.end()) *inferred = 1;
  if (std::ranges::any_of(shape, [](std::int64_t extent) { return extent < 0; }))
    return rejected("an extent is negative, and not the only -1");
  if (inferred != shape.end()) {
    const std::int64_t others = lane_count(shape);
    if (others == 0 && count == 0) {
      const auto rest = [](Shape extents) {
        std::ranges::replace(extents, 0, 1);
        return lane_count(extents);
      };
      if (rest(x.shape) > INT32_MAX) return undefined("the extent to infer is too large");
      *inferred = rest(x.shape) / rest(shape);
    }
    if (others > 0) *inferred = count / others;
  }
  if (lane_count(shape) != count) return rejected("the result does not have as many elements as x");
  const auto* bytes = static_cast<const std::uint8_t*>(x.data);
  return computed({shape, {bytes, bytes + count * x.element_size}});
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::reshape
