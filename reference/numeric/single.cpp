#include "reference/numeric/single.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numbers>

#include <mpfr.h>
#include "reference/numeric/fixed_point.h"
#include "reference/numeric/float_format.h"
#include "reference/numeric/mpfr_cache.h"

namespace assay {
namespace {

BinaryNumber exact(float x) { return *value_of(kSingle, std::bit_cast<std::uint32_t>(x)); }

float nearest(const BinaryNumber& number) { return single_of(*nearest_code(kSingle, number)); }

// Rounding to odd first keeps the second rounding right, also for a subnormal result.
float exponential_by_mpfr(float x) {
  free_mpfr_cache_with_the_thread();
  MPFR_DECL_INIT(power, kDouble.fraction_bits + 1);
  mpfr_set_flt(power, x, MPFR_RNDN);
  const bool is_exact = mpfr_exp(power, power, MPFR_RNDZ) == 0;
  const auto bits = std::bit_cast<std::uint64_t>(mpfr_get_d(power, MPFR_RNDZ));
  return nearest(*value_of(kDouble, is_exact ? bits : bits | 1));
}

}  // namespace

float single_product(float a, float b) {
  const BinaryNumber x = exact(a);
  const BinaryNumber y = exact(b);
  return nearest(
      {x.negative != y.negative, x.significand * y.significand, x.exponent + y.exponent});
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
  const auto rounded = [near = double_exponential(x)](double error) {
    return nearest(*value_of(kDouble, std::bit_cast<std::uint64_t>(near + near * error)));
  };
  const float below = rounded(-kExponentialError);
  return below == rounded(kExponentialError) ? below : exponential_by_mpfr(x);
}

}  // namespace assay
