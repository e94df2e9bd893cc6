#include "oracle/formulas/signed_sum.h"

#include <gemmlowp/fixedpoint/fixedpoint.h>

#include <algorithm>
#include <array>
#include <utility>

#include "oracle/formulas/multiplier.h"

namespace assay::opinion {
namespace {

template <typename TermA, typename TermB>
Result sum_of_terms(const Binary& operands, Sign sign, TermA term_a, TermB term_b) {
  Integers sums = operands.stretched(operands.a);
  const Integers b = operands.stretched(operands.b);
  for (std::size_t i = 0; i < sums.size(); ++i)
    sums[i] = term_a(sums[i]) + static_cast<std::int64_t>(sign) * term_b(b[i]);
  return {operands.shape, std::move(sums)};
}

}  // namespace

std::optional<Shifts> power_of_two_shifts(const Binary& operands,
                                          const AttributeLookup& attributes) {
  if (operands.a.type != "i16" || attributes.integer("pot_scale_int16") == 0) return std::nullopt;
  const std::optional<int> a = power_of_two_exponent(operands.a);
  const std::optional<int> b = power_of_two_exponent(operands.b);
  const std::optional<int> output = power_of_two_exponent(operands.output);
  if (!a || !b || !output) return std::nullopt;
  if (std::max(*a, *b) != *output || std::min(*a, *b) < *output - 15) return std::nullopt;
  return Shifts{*output - *a, *output - *b};
}

Opinion power_of_two_sum(const Binary& operands, Sign sign, Shifts shifts) {
  const auto shifted = [](int shift) {
    return [shift](std::int64_t x) {
      return gemmlowp::RoundingDivideByPOT(static_cast<std::int32_t>(x), shift);
    };
  };
  return activated(sum_of_terms(operands, sign, shifted(shifts.a), shifted(shifts.b)),
                   operands.output, operands.activation);
}

SumScales::SumScales(std::string_view type, float a, float b, float output)
    : headroom(1 << (type == "i16" ? 15 : 20)),
      common(2 * std::max(a, b)),
      widened_output(static_cast<float>(headroom) * output) {}

Opinion general_sum(const Binary& operands, Sign sign, const SumScales& scales) {
  const auto in_common_scale = [&](const Operand& input) {
    const Multiplier multiplier(double{scale_of(input)} / double{scales.common});
    return [multiplier, &scales](std::int64_t x) { return multiplier(x * scales.headroom); };
  };
  return rescaled(
      sum_of_terms(operands, sign, in_common_scale(operands.a), in_common_scale(operands.b)),
      std::array{scales.output_ratio()}, operands.output, operands.activation);
}

}  // namespace assay::opinion
