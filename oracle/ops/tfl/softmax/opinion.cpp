// A second opinion on tfl.softmax, from gemmlowp's exponential and reciprocal.
#include <gemmlowp/fixedpoint/fixedpoint.h>
#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "oracle/formulas/int8.h"
#include "oracle/formulas/multiplier.h"

namespace assay::opinion::tfl::softmax {
namespace {

using Fraction = gemmlowp::FixedPoint<std::int32_t, 0>;
using Exponent = gemmlowp::FixedPoint<std::int32_t, 5>;
constexpr int kSumIntegerBits = 12;

// E, for a lane that is `difference` from its row's greatest.
Fraction exponential(std::int64_t difference, const Multiplier& multiplier) {
  // The cutoff, without its division.
  if (difference * multiplier.gain() < -(31LL << Exponent::kFractionalBits))
    return Fraction::Zero();
  return gemmlowp::exp_on_negative_values(Exponent::FromRaw(multiplier(difference)));
}

// Appends the row's lanes.
void normalize(std::span<const std::int8_t> row, const Multiplier& multiplier, Integers& lanes) {
  const std::int8_t greatest = std::ranges::max(row);
  std::vector<Fraction> terms;
  std::uint32_t sum = 0;
  for (const std::int8_t lane : row) {
    terms.push_back(exponential(lane - greatest, multiplier));
    sum += gemmlowp::Rescale<kSumIntegerBits>(terms.back()).raw();
    if (sum < 1U << 28) continue;
    // Each share is below 2^31, and would now be shifted by 32 or more.
    lanes.insert(lanes.end(), row.size(), INT8_MIN);
    return;
  }
  // The sum is (1 + excess) 2^octaves.
  const int headroom = std::countl_zero(sum);
  const int octaves = kSumIntegerBits - headroom;
  const auto excess = Fraction::FromRaw(static_cast<std::int32_t>(sum << headroom & INT32_MAX));
  const Fraction reciprocal = gemmlowp::one_over_one_plus_x_for_x_in_0_1(excess);
  for (const Fraction term : terms)
    lanes.push_back(gemmlowp::RoundingDivideByPOT((reciprocal * term).raw(), octaves + 31 - 8) +
                    INT8_MIN);
}

Opinion answer(const Question& question) {
  if (!question.has_operands(1)) return rejected("it takes one input");
  const Operand& x = question.input(0);
  const Operand output =
      output_or_implied(question, {.type = "i8", .scales = {0x1p-8f}, .zero_points = {INT8_MIN}});
  if (const Refusal refusal = check_int8({&x, &output})) return *refusal;
  if (x.shape.empty()) return rejected("x is a scalar");
  if (zero_point_of(output) != INT8_MIN || std::abs(256.0 * scale_of(output) - 1) > 0.001)
    return rejected("the output does not have scale 1/256 and zero point -128");
  const double ratio = 0x1p26 * question.attributes.real("beta") * scale_of(x);
  if (std::isnan(ratio) || ratio < 0) return rejected("beta is negative");

  const Multiplier multiplier(std::clamp(ratio, 1.0, double{INT32_MAX}));
  Result result{x.shape, {}};
  for (auto rest = lanes_of<std::int8_t>(x); !rest.empty(); rest = rest.subspan(x.shape.back()))
    normalize(rest.first(x.shape.back()), multiplier, result.lanes);
  return activated(result, output, "NONE");
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::softmax
