// A second opinion on tfl.add: its rules. The arithmetic is shared with SUB.
#include <cmath>

#include "oracle/formulas/signed_sum.h"

namespace assay::opinion::tfl::add {
namespace {

Opinion sum(const Binary& operands, const AttributeLookup& attributes) {
  const auto& [a, b, output, shape, activation] = operands;
  if (is_unquantized(a.type)) return unquantized(operands, Arithmetic::add);
  if (const std::optional<Shifts> shifts = power_of_two_shifts(operands, attributes))
    return power_of_two_sum(operands, Sign::plus, *shifts);

  const SumScales scales(a.type, scale_of(a), scale_of(b), scale_of(output));
  // If T and D are both infinite there is no ratio, and the next rule applies.
  if (scales.output_ratio() >= 1) return rejected("the output ratio is not below 1");
  if (!std::isfinite(scales.widened_output))
    return undefined("the output scale is not finite once multiplied by its headroom");
  return general_sum(operands, Sign::plus, scales);
}

Opinion answer(const Question& question) { return answer_binary(question, sum); }

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::add
