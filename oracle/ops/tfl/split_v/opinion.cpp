// A second opinion on tfl.split_v, which copies slabs.
#include <algorithm>
#include <numeric>

#include "oracle/formulas/axes.h"

namespace assay::opinion::tfl::split_v {
namespace {

// Nothing if they do not fill the extent.
std::optional<Integers> lengths_of(std::span<const std::int32_t> sizes, std::int64_t extent) {
  Integers lengths(sizes.begin(), sizes.end());
  const auto open = std::ranges::count(lengths, -1);
  const std::int64_t rest =
      extent - open - std::accumulate(lengths.begin(), lengths.end(), std::int64_t{0});
  if (open > 1 || std::ranges::min(lengths) < -1 || rest < 0 || (open == 0 && rest > 0))
    return std::nullopt;
  std::ranges::replace(lengths, -1, rest);
  return lengths;
}

Opinion answer(const Question& question) {
  const std::int64_t count = question.attributes.integer("num_splits");
  if (!question.has_inputs(3) ||
      std::ssize(question.declared_outputs) > std::max<std::int64_t>(count, 1))
    return rejected("it takes x, the sizes and the axis, and gives num_splits outputs");
  if (const Refusal refusal = check_moved_types(question, {1, 2})) return *refusal;
  const Operand& x = question.input(0);
  if (lane_count(question.input(2).shape) != 1) return undefined("the axis is not one element");
  const auto axis =
      resolved_axis(lanes_of<std::int32_t>(question.input(2)).front(), x.shape.size());
  if (!axis) return rejected("x has no such axis");
  if (count < 1 || question.input(1).shape != Shape{count})
    return rejected("there is not a size for each output");
  const auto lengths = lengths_of(lanes_of<std::int32_t>(question.input(1)), x.shape[*axis]);
  if (!lengths) return rejected("the sizes do not fill the axis");
  if (const Refusal refusal = check_same_quantization(x, question.declared_outputs))
    return *refusal;
  Opinion opinion;
  std::int64_t first = 0;
  for (const std::int64_t length : *lengths) {
    opinion.outputs.push_back(slab(x, *axis, first, length));
    first += length;
  }
  return opinion;
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::split_v
