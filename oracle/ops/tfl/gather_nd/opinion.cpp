// A second opinion on tfl.gather_nd, which copies a slice for each row of indices.
#include "oracle/formulas/axes.h"

namespace assay::opinion::tfl::gather_nd {
namespace {

Opinion answer(const Question& question) {
  if (!question.has_operands(2)) return rejected("it takes x and the indices");
  if (const Refusal refusal = check_moved_types(question, {1})) return *refusal;
  const Operand& x = question.input(0);
  Output result{question.input(1).shape, {}};
  if (result.shape.empty() || result.shape.back() < 1 || result.shape.back() > std::ssize(x.shape))
    return rejected("the rows of the indices do not fit the rank of x");
  const std::int64_t depth = result.shape.back();
  result.shape.pop_back();
  result.shape.insert(result.shape.end(), x.shape.begin() + depth, x.shape.end());
  if (const Refusal refusal = check_size(result.shape)) return *refusal;
  for (auto rest = lanes_of<std::int32_t>(question.input(1)); !rest.empty();
       rest = rest.subspan(depth)) {
    std::int64_t first = 0;
    for (std::int64_t axis = 0; axis < depth; ++axis) {
      if (rest[axis] < 0 || rest[axis] >= x.shape[axis]) return rejected("an index is outside x");
      first += rest[axis] * Around(x.shape, axis).inner;
    }
    append_elements(result, x, first, Around(x.shape, depth - 1).inner);
  }
  if (const Refusal refusal = check_same_quantization(x, question.declared_outputs))
    return *refusal;
  return computed(std::move(result));
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::gather_nd
