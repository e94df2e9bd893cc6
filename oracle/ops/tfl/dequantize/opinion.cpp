// A second opinion on tfl.dequantize, from the host's floating point.
#include <cstring>
#include <utility>
#include <vector>

#include "oracle/formulas/int8.h"

namespace assay::opinion::tfl::dequantize {
namespace {

Opinion answer(const Question& question) {
  if (!question.has_operands(1)) return rejected("it takes one input");
  const Operand& x = question.input(0);
  if (question.output_or({"f32"}).type != "f32") return undefined("the output is not f32");
  if (const Refusal refusal = check_int8_by_axis(x, x.shape)) return *refusal;

  const auto lanes = lanes_of<std::int8_t>(x);
  const Integers own = scale_positions(x, x.shape);
  Output result{x.shape, std::vector<std::uint8_t>(lanes.size() * sizeof(float))};
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    // A step has 9 bits and is exact as a float, so this rounds once.
    const float real = x.scales[own[i]] * static_cast<float>(lanes[i] - x.zero_points[own[i]]);
    std::memcpy(&result.data[i * sizeof real], &real, sizeof real);
  }
  return computed(std::move(result));
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::dequantize
