// A second opinion on tfl.prelu, from Eigen's broadcasting and gemmlowp's fixed point.
#include <algorithm>

#include "oracle/formulas/binary.h"
#include "oracle/formulas/multiplier.h"

namespace assay::opinion::tfl::prelu {
namespace {

Opinion of_quantized(const Binary& operands) {
  const auto& [a, b, output, shape, activation] = operands;
  // From 2^16 on, every number but 0 saturates.
  const Multiplier identity(std::min(double{scale_of(a)} / scale_of(output), 0x1p16));
  const Multiplier slope(std::min(double{scale_of(a)} * scale_of(b) / scale_of(output), 0x1p16));
  const Integers slopes = operands.stretched(b);
  Result result{shape, operands.stretched(a)};
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    std::int64_t& lane = result.lanes[i];
    lane = zero_point_of(output) +
           (lane >= 0 ? identity.of_any_size(lane) : slope.of_any_size(lane * slopes[i]));
  }
  return activated(result, output, activation);
}

Opinion answer(const Question& question) {
  if (!question.has_operands(2)) return rejected("it takes two inputs");
  const Operand& a = question.input(0);
  const Operand& b = question.input(1);
  const Operand output = question.output_or({a.type});
  if (is_quantized(a.type)) {
    if (const Refusal refusal = check_quantized(a.type, {&a, &output})) return *refusal;
    if (const Refusal refusal = check_quantized(a.type == "i16" ? "i8" : a.type, {&b}))
      return *refusal;
  } else if (a.type != "f32" || b.type != "f32" || output.type != "f32") {
    return undefined("the operands are not quantized, and not all f32");
  }
  const auto broadcast = checked_broadcast(a, b);
  if (const auto* refusal = std::get_if<Opinion>(&broadcast)) return *refusal;
  const auto& shape = std::get<Shape>(broadcast);
  if (a.type != "f32") return of_quantized({a, b, output, shape, "NONE"});
  return for_each_pair<float>(a, b, shape,
                              [](float x, float slope) { return x >= 0 ? x : x * slope; });
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::prelu
