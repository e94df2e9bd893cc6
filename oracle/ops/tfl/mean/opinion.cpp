// A second opinion on tfl.mean, from Eigen's sums and gemmlowp's fixed point.
#include <algorithm>
#include <set>

#include "oracle/formulas/axes.h"
#include "oracle/formulas/by_eigen.h"
#include "oracle/formulas/multiplier.h"

namespace assay::opinion::tfl::mean {
namespace {

// The axis stays, with the extent 1.
void sum_along(Result& sums, std::int64_t axis) {
  const auto [outer, extent, inner] = Around(sums.shape, axis);
  Integers folded;
  for (std::span rest(sums.lanes); !rest.empty(); rest = rest.subspan(extent * inner)) {
    const Integers row = fold_rows(rest.first(extent * inner), inner, Fold::sum);
    folded.insert(folded.end(), row.begin(), row.end());
  }
  sums.lanes = std::move(folded);
  sums.shape[axis] = 1;
}

Opinion answer(const Question& question) {
  if (!question.has_operands(2)) return rejected("it takes x and the axes");
  if (const Refusal refusal = check_moved_types(question, {1})) return *refusal;
  const Operand& x = question.input(0);
  if (!is_quantized(x.type)) return undefined("x is " + x.type);
  const Operand output = question.output_or({x.type});
  if (const Refusal refusal = check_quantized(x.type, {&x, &output})) return *refusal;
  std::set<std::int64_t, std::greater<>> axes;
  Shape folded;
  for (const std::int32_t given : lanes_of<std::int32_t>(question.input(1))) {
    const auto axis = resolved_axis(given, x.shape.size());
    if (!axis) return rejected("x has no such axis");
    if (axes.insert(*axis).second) folded.push_back(x.shape[*axis]);
  }
  const std::int64_t terms = lane_count(folded);
  if (axes.empty() || terms == 0 || terms > INT32_MAX)
    return undefined("there is no mean of so many terms");
  Result result{x.shape, less_zero_point(x)};
  for (const std::int64_t axis : axes) {
    sum_along(result, axis);
    if (question.attributes.integer("keep_dims") == 0)
      result.shape.erase(result.shape.begin() + axis);
  }
  const Multiplier multiplier =
      Multiplier(std::min(double{scale_of(x)} / scale_of(output), 0x1p30)).over(terms);
  for (std::int64_t& lane : result.lanes)
    lane = zero_point_of(output) + multiplier.of_any_size(lane);
  return activated(result, output, "NONE");
}

}  // namespace

Methods methods() { return {.by_preference = {answer}, .usual_types = "i8 ui8 i16"}; }

}  // namespace assay::opinion::tfl::mean
