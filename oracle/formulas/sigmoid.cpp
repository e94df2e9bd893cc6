#include "oracle/formulas/sigmoid.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "oracle/formulas/multiplier.h"

namespace assay::opinion {
namespace {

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

}  // namespace

Opinion by_series(const Operand& x, const Operand& output, std::int64_t (*level)(SeriesArgument)) {
  const Multiplier multiplier(std::clamp(0x1p27 * scale_of(x), 1.0, 0x1p30));
  const std::int64_t radius = (15LL << SeriesArgument::kFractionalBits) / multiplier.gain() +
                              (multiplier.gain() >= 1 << 30 ? 1 : 0);
  Result result{x.shape, less_zero_point(x)};
  for (std::int64_t& lane : result.lanes) {
    const std::int64_t end = lane < 0 ? INT8_MIN : INT8_MAX;
    lane = std::abs(lane) >= radius ? end : level(SeriesArgument::FromRaw(multiplier(lane)));
  }
  return activated(result, output, "NONE");
}

Opinion by_table(const Operand& x, const Operand& output, double ratio,
                 std::int64_t (*level)(double steps)) {
  int shift = 0;
  while (std::ldexp(ratio, shift) <= 16383.5 && shift < 31) ++shift;
  const double multiplier = std::floor(std::ldexp(ratio, shift));
  if (multiplier < 1 || multiplier > INT16_MAX)
    return undefined("the multiplier is not from 1 to 32767");
  Result result{x.shape, less_zero_point(x)};
  for (std::int64_t& lane : result.lanes)
    lane = level(std::floor(std::ldexp(static_cast<double>(lane) * multiplier, -shift) + 0.5));
  return activated(result, output, "NONE");
}

// Doubles are exact here.
double table_at(double position) {
  static const Samples table = samples();
  const auto i = static_cast<std::size_t>(position);
  return static_cast<double>(table[i]) +
         (position - std::floor(position)) * static_cast<double>(table[i + 1] - table[i]);
}

std::int64_t tanh_of_steps(double steps) {
  const double position = std::abs(steps) / 256;
  return std::lround(std::copysign((position < 255 ? table_at(position) : 65535) - 32768, steps));
}

std::int64_t logistic_of_steps(double steps) {
  const double position = std::abs(steps) / 512;
  const std::int64_t share = position < 255 ? std::lround(table_at(position) / 2) : INT16_MAX;
  return steps < 0 ? 32768 - share : share;
}

}  // namespace assay::opinion
