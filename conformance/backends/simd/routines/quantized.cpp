#include "conformance/backends/simd/routines/quantized.h"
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

Stretches i8_stretches(const assay_tensor& tensor, const assay_tensor& shaped) {
  if (tensor.scale_count <= 1) return {{i8_affine(tensor)}, shaped.count};
  adapter::require(tensor.axis >= 0 && std::cmp_less(tensor.axis, shaped.rank) &&
                       std::cmp_equal(shaped.shape[tensor.axis], tensor.scale_count),
                   "the scales do not fit their axis");
  Stretches all{{}, 1};
  for (std::size_t axis = tensor.axis + 1; axis < shaped.rank; ++axis)
    all.lanes *= shaped.shape[axis];
  for (std::size_t i = 0; i < tensor.scale_count; ++i) {
    assay_tensor one = tensor;
    one.scale = tensor.scales[i];
    one.zero_point = tensor.zero_points[i];
    all.affines.push_back(i8_affine(one));
  }
  return all;
}

std::int64_t rescale_wide(std::int64_t x, Multiplier by) {
  const __int128 product = __int128{x} * by.mantissa << by.left_shift();
  const auto high = static_cast<std::int64_t>(((product >> 30) + 1) >> 1);
  const std::int64_t size =
      ((std::abs(high) >> by.first_shift()) + by.last_shift()) >> by.last_shift();
  return high < 0 ? -size : size;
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
