#include "conformance/backends/simd/families/quantized.h"
#include <utility>

#include <algorithm>
#include <cmath>

#include "conformance/backends/adapter/operator.h"

namespace assay::simd {

Affine i8_affine(const assay_tensor& tensor) {
  adapter::require(adapter::has_type(tensor, "i8"), "no kernel for these types");
  adapter::require(std::isnormal(tensor.scale) && tensor.scale > 0 &&
                       std::in_range<std::int8_t>(tensor.zero_point),
                   "a scale or zero point is outside the op's domain");
  return {tensor.scale, tensor.zero_point};
}

Bounds activation_bounds(assay_call* call) {
  const std::string_view activation = assay_attr_text(call, "activation");
  if (activation == "RELU") return {0, std::nullopt};
  if (activation == "RELU6") return {0, 6};
  if (activation == "RELU_N1_TO_1") return {-1, 1};
  return {};
}

OutputRange i8_range(Affine y, const Bounds& bounds) {
  const auto quantized = [&](float bound) {
    const double steps = std::round(bound / y.scale);
    return static_cast<std::int32_t>(std::clamp<double>(y.zero + steps, INT8_MIN, INT8_MAX));
  };
  return {y.zero, bounds.low ? quantized(*bounds.low) : INT8_MIN,
          bounds.high ? quantized(*bounds.high) : INT8_MAX};
}

Multiplier multiplier_of(double ratio) {
  adapter::require(ratio >= 0 && ratio <= INT32_MAX, "a ratio of scales is out of range");
  int exponent = 0;
  double mantissa = std::round(std::frexp(ratio, &exponent) * 0x1p31);
  if (mantissa == 0x1p31) {
    mantissa /= 2;
    ++exponent;
  }
  if (exponent < -31) return {0, 0};
  return {static_cast<std::int32_t>(mantissa), exponent};
}

}  // namespace assay::simd
