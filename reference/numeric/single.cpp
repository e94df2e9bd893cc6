#include "reference/numeric/single.h"

#include <mpfr.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numbers>

#include "reference/numeric/correct_rounding.h"
#include "reference/numeric/fixed_point.h"
#include "reference/numeric/float_format.h"

namespace assay {
namespace {

BinaryNumber exact(float x) { return *value_of(kSingle, std::bit_cast<std::uint32_t>(x)); }

}  // namespace

float single_product(float a, float b) {
  const BinaryNumber x = exact(a);
  const BinaryNumber y = exact(b);
  return single_of(*nearest_code(
      kSingle, {x.negative != y.negative, x.significand * y.significand, x.exponent + y.exponent}));
}

double double_exponential(double x) {
  x = std::clamp(x, -200.0, 200.0);
  const std::int64_t doublings = round_half_away(x / std::numbers::ln2);
  const double rest = x - static_cast<double>(doublings) * std::numbers::ln2;
  double series = 1;
  for (int term = 16; term > 0; --term) series = 1 + series * rest / term;
  return series * std::bit_cast<double>((kDouble.bias + doublings) << kDouble.fraction_bits);
}

float single_exponential(float x) {
  const double near = double_exponential(x);
  const float below = rounded_to_single(near - near * kExponentialError);
  if (below == rounded_to_single(near + near * kExponentialError)) return below;
  return rounded_to_single(value_by_mpfr(mpfr_exp, x));
}

}  // namespace assay
