// A second opinion on tfl.softmax, from gemmlowp's exponential and reciprocal.
#include <gemmlowp/fixedpoint/fixedpoint.h>
#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "oracle/formulas/by_eigen.h"
#include "oracle/formulas/floats.h"
#include "oracle/formulas/multiplier.h"
#include "oracle/formulas/quantized.h"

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
void normalize(std::span<const std::int64_t> row, const Multiplier& multiplier, int output_bits,
               Integers& lanes) {
  const std::int64_t greatest = std::ranges::max(row);
  std::vector<Fraction> terms;
  std::uint64_t sum = 0;
  for (const std::int64_t lane : row) {
    terms.push_back(exponential(lane - greatest, multiplier));
    sum += gemmlowp::Rescale<kSumIntegerBits>(terms.back()).raw();
  }
  // The sum is (1 + excess) 2^octaves.
  const int headroom = std::countl_zero(sum);
  const int octaves = 32 + kSumIntegerBits - headroom;
  const auto excess =
      Fraction::FromRaw(static_cast<std::int32_t>(sum << headroom >> 32 & INT32_MAX));
  const Fraction reciprocal = gemmlowp::one_over_one_plus_x_for_x_in_0_1(excess);
  // Each share is below 2^31, so a longer shift leaves nothing.
  const int shift = octaves + 31 - output_bits;
  for (const Fraction term : terms)
    lanes.push_back(shift > 31 ? 0
                               : gemmlowp::RoundingDivideByPOT((reciprocal * term).raw(), shift));
}

Operand usual_output(const std::string& type) {
  if (type == "i16") return {.type = type, .scales = {0x1p-16f}, .zero_points = {INT16_MIN}};
  return {.type = type, .scales = {0x1p-8f}, .zero_points = {type == "ui8" ? 0 : INT8_MIN}};
}

Opinion in_floats(const Operand& x, const Operand& output, float beta) {
  if (const Refusal refusal = check_floats({&output})) return *refusal;
  if (x.shape.empty()) return rejected("x is a scalar");
  if (std::isnan(beta) || beta < 0) return rejected("beta is negative");
  if (const Refusal refusal = check_finite({&x})) return *refusal;
  std::vector<float> lanes = floats_of(x);
  normalize_rows(lanes, x.shape.back(), beta);
  return computed(output_of(x.shape, lanes));
}

Opinion answer(const Question& question) {
  if (!question.has_operands(1)) return rejected("it takes one input");
  const Operand& x = question.input(0);
  if (x.type == "f32") return in_floats(x, question.output_or(x), question.attributes.real("beta"));
  const Operand usual = usual_output(question.output_or(x).type);
  const Operand output = output_or_implied(question, usual);
  const bool widens = x.type == "i8" && output.type == "i16";
  if (!widens && output.type != x.type) return undefined("the output has a wrong type");
  if (const Refusal refusal = check_quantized(x.type == "ui8" ? "ui8" : "i8", {&x}))
    return *refusal;
  if (const Refusal refusal = check_with_any_zero_point(output)) return *refusal;
  if (x.shape.empty()) return rejected("x is a scalar");
  if (output.zero_points != usual.zero_points ||
      std::abs(double{scale_of(output)} / scale_of(usual) - 1) > 0.001)
    return rejected("the output does not span 0 to 1");
  const double ratio = 0x1p26 * question.attributes.real("beta") * scale_of(x);
  if (std::isnan(ratio) || ratio < 0) return rejected("beta is negative");

  const Multiplier multiplier(std::clamp(ratio, 1.0, double{INT32_MAX}));
  Result result{x.shape, {}};
  const Integers raw = integers_of(x);
  for (std::span rest(raw); !rest.empty(); rest = rest.subspan(x.shape.back()))
    normalize(rest.first(x.shape.back()), multiplier, widens ? 16 : 8, result.lanes);
  for (std::int64_t& lane : result.lanes) lane += zero_point_of(output);
  return activated(result, output, "NONE");
}

}  // namespace

Methods methods() { return {.by_preference = {answer}, .opt_in_types = "ui8 i8-i16 f32"}; }

}  // namespace assay::opinion::tfl::softmax
