#include "conformance/backends/simd/ops/tfl/sub/parameters.h"

#include <algorithm>
#include <cmath>

namespace assay::simd {
namespace {

Scaler scaler_of(double ratio) {
  int exponent = 0;
  // A quotient of two floats is never so near a power of two that this rounds up to 2^31.
  const double mantissa = std::round(std::ldexp(std::frexp(ratio, &exponent), 31));
  return exponent < -31 ? Scaler{} : Scaler{static_cast<std::int32_t>(mantissa), -exponent};
}

std::optional<std::int32_t> quantized(std::optional<float> bound, std::int32_t missing,
                                      const QuantizedProblem& problem) {
  if (!bound) return missing;
  const double steps = std::round(*bound / problem.y.scale);
  if (std::isnan(steps) || std::abs(steps) > 0x1p31) return std::nullopt;
  return static_cast<std::int32_t>(
      std::clamp<double>(problem.y.zero + steps, problem.type_min, problem.type_max));
}

Derived with_shifts(QuantizedSub params, int a_shift, int b_shift) {
  params.a.right_shift = a_shift;
  params.b.right_shift = b_shift;
  return {.params = params, .shifted = true};
}

Derived with_scalers(QuantizedSub params, const QuantizedProblem& problem) {
  const double common = 2 * std::max(problem.a.scale, problem.b.scale);
  const double widened = std::ldexp(problem.y.scale, problem.is_16_bit() ? 15 : 20);
  const bool usable = problem.a.scale > 0 && problem.b.scale > 0 && problem.y.scale > 0 &&
                      common != widened && std::isfinite(common) && std::isfinite(widened);
  if (!usable) return {"the scales are outside the op's domain"};
  params.a = scaler_of(problem.a.scale / common);
  params.b = scaler_of(problem.b.scale / common);
  if (common > widened)
    return {.params = params, .amplifier = multiplier_of(std::min(common / widened, 0x1p16))};
  params.y = scaler_of(common / widened);
  return {.params = params};
}

}  // namespace

Derived derive_parameters(const QuantizedProblem& problem) {
  for (const std::int32_t zero : {problem.a.zero, problem.b.zero, problem.y.zero}) {
    if (problem.is_16_bit() ? zero != 0 : zero < problem.type_min || zero > problem.type_max) {
      return {"a zero point is out of range"};
    }
  }
  const auto low = quantized(problem.bounds.low, problem.type_min, problem);
  const auto high = quantized(problem.bounds.high, problem.type_max, problem);
  if (!low || !high) return {"an activation bound overflows"};
  const QuantizedSub params{.a_zero = problem.a.zero,
                            .b_zero = problem.b.zero,
                            .y_zero = problem.y.zero,
                            .low = *low,
                            .high = *high};
  if (problem.is_16_bit() && problem.may_shift) {
    const auto a = near_exponent(problem.a.scale);
    const auto b = near_exponent(problem.b.scale);
    const auto y = near_exponent(problem.y.scale);
    if (a && b && y && std::max(*a, *b) == *y && *y - std::min(*a, *b) <= 15)
      return with_shifts(params, *y - *a, *y - *b);
  }
  return with_scalers(params, problem);
}

}  // namespace assay::simd
