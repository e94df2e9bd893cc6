// A second opinion on tfl.logistic, from gemmlowp's logistic for i8 and the host's exp for the
// table of i16.
#include <gemmlowp/fixedpoint/fixedpoint.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "oracle/formulas/multiplier.h"
#include "oracle/formulas/quantized.h"

namespace assay::opinion::tfl::logistic {
namespace {

Opinion of_int8(const Operand& x, const Operand& output) {
  if (scale_of(output) != 0x1p-8f || zero_point_of(output) != INT8_MIN)
    return rejected("the output does not have scale 1/256 and zero point -128");
  using Argument = gemmlowp::FixedPoint<std::int32_t, 4>;
  const Multiplier multiplier(std::clamp(0x1p27 * scale_of(x), 1.0, 0x1p30));
  const std::int64_t radius = (15LL << Argument::kFractionalBits) / multiplier.gain() +
                              (multiplier.gain() >= 1 << 30 ? 1 : 0);
  Result result{x.shape, less_zero_point(x)};
  for (std::int64_t& lane : result.lanes) {
    if (std::abs(lane) >= radius) {
      lane = lane < 0 ? INT8_MIN : INT8_MAX;
      continue;
    }
    const auto share = gemmlowp::logistic(Argument::FromRaw(multiplier(lane)));
    lane = gemmlowp::RoundingDivideByPOT(share.raw(), 31 - 8) + INT8_MIN;
  }
  return activated(result, output, "NONE");
}

using Samples = std::array<std::int64_t, 256>;

// T. No entry is near enough to a tie for the last bits of exp to matter.
Samples samples() {
  Samples table{};
  for (std::size_t i = 0; i < table.size(); ++i)
    table[i] = std::lround(65536 / (1 + std::exp(static_cast<double>(i) / -24)));
  for (const int i : {4,  8,  12, 14, 15, 16, 17, 19, 20,  21,  22,  25,  27,  28, 29,
                      30, 31, 33, 34, 35, 37, 39, 40, 41,  43,  44,  45,  46,  49, 50,
                      54, 62, 63, 64, 66, 82, 86, 93, 100, 103, 112, 116, 135, 255})
    ++table[i];
  return table;
}

// y for s. Doubles are exact here.
std::int64_t interpolated(double argument) {
  static const Samples table = samples();
  const double position = std::abs(argument) / 512;
  std::int64_t share = INT16_MAX;
  if (position < 255) {
    const auto i = static_cast<std::size_t>(position);
    const double fraction = position - std::floor(position);
    share = std::lround(
        (static_cast<double>(table[i]) + fraction * static_cast<double>(table[i + 1] - table[i])) /
        2);
  }
  return argument < 0 ? 32768 - share : share;
}

Opinion of_int16(const Operand& x, const Operand& output) {
  if (scale_of(output) != 1.0 / 32768) return rejected("the output's scale is not 2^-15");
  const double ratio = power_of_two_exponent(x) == -12 ? 3 : 12288.0 * scale_of(x);
  int shift = 0;
  while (std::ldexp(ratio, shift) <= 16383.5 && shift < 31) ++shift;
  const double multiplier = std::floor(std::ldexp(ratio, shift));
  if (multiplier < 1 || multiplier > INT16_MAX)
    return undefined("the multiplier is not from 1 to 32767");
  Result result{x.shape, less_zero_point(x)};
  for (std::int64_t& lane : result.lanes)
    lane =
        interpolated(std::floor(std::ldexp(static_cast<double>(lane) * multiplier, -shift) + 0.5));
  return activated(result, output, "NONE");
}

Opinion answer(const Question& question) {
  if (!question.has_operands(1)) return rejected("it takes one input");
  const Operand& x = question.input(0);
  const bool is_int8 = x.type == "i8";
  if (!is_int8 && x.type != "i16") return undefined("x is " + x.type);
  const Operand output = output_or_implied(question, {.type = x.type,
                                                      .scales = {is_int8 ? 0x1p-8f : 0x1p-15f},
                                                      .zero_points = {is_int8 ? INT8_MIN : 0}});
  if (const Refusal refusal = check_quantized(x.type, {&x, &output})) return *refusal;
  return is_int8 ? of_int8(x, output) : of_int16(x, output);
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::logistic
