// A second opinion on tfl.unpack, which copies slabs.
#include <algorithm>

#include "oracle/formulas/axes.h"

namespace assay::opinion::tfl::unpack {
namespace {

Opinion answer(const Question& question) {
  const std::int64_t count = question.attributes.integer("num");
  if (!question.has_inputs(1) ||
      std::ssize(question.declared_outputs) > std::max<std::int64_t>(count, 1))
    return rejected("it takes x, and gives num outputs");
  if (const Refusal refusal = check_moved_types(question, {})) return *refusal;
  const Operand& x = question.input(0);
  const auto axis = resolved_axis(question.attributes.integer("axis"), x.shape.size());
  if (!axis) return rejected("x has no such axis");
  if (count < 1 || count != x.shape[*axis]) return rejected("num is not the extent of the axis");
  if (const Refusal refusal = check_same_quantization(x, question.declared_outputs))
    return *refusal;
  Opinion opinion;
  for (std::int64_t index = 0; index < count; ++index) {
    Shape& shape = opinion.outputs.emplace_back(slab(x, *axis, index, 1)).shape;
    shape.erase(shape.begin() + *axis);
  }
  return opinion;
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::unpack
