// A second opinion on tfl.dequantize, from the host's floating point.
#include <vector>

#include "oracle/formulas/int8.h"

namespace assay::opinion::tfl::dequantize {
namespace {

Opinion answer(const Question& question) {
  if (!question.has_operands(1)) return rejected("it takes one input");
  const Operand& x = question.input(0);
  if (question.output_or({"f32"}).type != "f32") return undefined("the output is not f32");
  if (!is_quantized(x.type)) return undefined("x is " + x.type);
  if (const Refusal refusal =
          x.type == "i8" ? check_int8_by_axis(x, x.shape) : check_quantized(x.type, {&x}))
    return *refusal;

  const Integers lanes = integers_of(x);
  const Integers own = scale_positions(x, x.shape);
  std::vector<float> reals(lanes.size());
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    // A step has at most 16 bits and is exact as a float, so this rounds once.
    reals[i] = x.scales[own[i]] * static_cast<float>(lanes[i] - x.zero_points[own[i]]);
  }
  return computed(output_of(x.shape, reals));
}

}  // namespace

Methods methods() { return {.by_preference = {answer}, .opt_in_types = "ui8 i16"}; }

}  // namespace assay::opinion::tfl::dequantize
