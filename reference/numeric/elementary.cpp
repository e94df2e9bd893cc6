#include "reference/numeric/elementary.h"

#include <mpfr.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "reference/numeric/correct_rounding.h"
#include "reference/numeric/fixed_point.h"
#include "reference/numeric/float_format.h"
#include "reference/numeric/single.h"

namespace assay {
namespace {

MpfrFunction in_mpfr(Function function) {
  switch (function) {
    case Function::log: return mpfr_log;
    case Function::expm1: return mpfr_expm1;
    case Function::tanh: return mpfr_tanh;
    case Function::sin: return mpfr_sin;
    case Function::cos: break;
  }
  return mpfr_cos;
}

// log m is 2 atanh((m - 1) / (m + 1)).
double near_logarithm(double x) {
  if (x <= 0) return x == 0 ? -HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
  if (std::isinf(x)) return x;
  const auto bits = std::bit_cast<std::int64_t>(x);
  const std::int64_t exponent = (bits - std::bit_cast<std::int64_t>(0.75)) >> kDouble.fraction_bits;
  const auto m =
      std::bit_cast<double>(bits - exponent * (std::int64_t{1} << kDouble.fraction_bits));
  const double t = (m - 1) / (m + 1);
  double series = 0;
  for (int odd = 21; odd > 0; odd -= 2) series = 1.0 / odd + series * t * t;
  return static_cast<double>(exponent) * std::numbers::ln2 + 2 * t * series;
}

double near_expm1(double x) {
  if (std::abs(x) > 0.5) return double_exponential(x) - 1;
  double series = 1;
  for (int term = 14; term > 1; --term) series = 1 + series * x / term;
  return x * series;
}

double near_tanh(double x) {
  const double t = near_expm1(2 * x);
  return t / (t + 2);
}

// The cosine is the sine a quarter turn later.
double near_sine(Function function, double x) {
  constexpr double kQuarterTurn = 0x1.921fb544p0;  // its first 33 bits, so that products are exact
  constexpr double kRestOfTheTurn = 0x1.0b4611a626331p-34;
  if (std::isinf(x)) return std::numeric_limits<double>::quiet_NaN();
  if (std::abs(x) > 0x1p20) return value_by_mpfr(in_mpfr(function), x);
  const std::int64_t whole = round_half_away(x / kQuarterTurn);
  const auto turns = static_cast<double>(whole);
  const double rest = whole == 0 ? x : x - turns * kQuarterTurn - turns * kRestOfTheTurn;
  if (whole != 0 && std::abs(rest) < 0x1p-16) return value_by_mpfr(in_mpfr(function), x);
  const std::int64_t quadrant = whole + (function == Function::cos ? 1 : 0);
  const bool is_odd = (quadrant & 1) != 0;
  double series = 1;
  for (int n = is_odd ? 16 : 17; n > 1; n -= 2) series = 1 - series * rest * rest / (n * (n - 1));
  const double size = is_odd ? series : series * rest;
  return (quadrant & 2) != 0 ? -size : size;
}

}  // namespace

std::string_view name_of(Function function) {
  constexpr std::array kNames{"log", "expm1", "tanh", "sin", "cos"};
  return kNames.at(static_cast<std::size_t>(function));
}

double near_value(Function function, double x) {
  if (std::isnan(x)) return x;
  switch (function) {
    case Function::log: return near_logarithm(x);
    case Function::expm1: return near_expm1(x);
    case Function::tanh: return near_tanh(x);
    case Function::sin:
    case Function::cos: break;
  }
  return near_sine(function, x);
}

float single_value(Function function, float x) {
  const double near = near_value(function, x);
  if (std::isnan(near)) return std::numeric_limits<float>::quiet_NaN();
  if (std::isinf(near) || near == 0) return static_cast<float>(near);
  const float below = rounded_to_single(near - near * kElementaryError);
  if (below == rounded_to_single(near + near * kElementaryError)) return below;
  return rounded_to_single(value_by_mpfr(in_mpfr(function), x));
}

}  // namespace assay
