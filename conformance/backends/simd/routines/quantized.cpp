#include "conformance/backends/simd/routines/quantized.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "conformance/backends/adapter/operator.h"

namespace assay::simd {
namespace {

OutputRange whole_range(const assay_tensor& tensor) {
  switch (element_of(tensor)) {
    case Element::i8: return {tensor.zero_point, INT8_MIN, INT8_MAX};
    case Element::ui8: return {tensor.zero_point, 0, UINT8_MAX};
    case Element::i16: return {0, INT16_MIN, INT16_MAX};
    default: throw adapter::Rejection("no kernel for these types");
  }
}

}  // namespace

Element element_of(const assay_tensor& tensor) {
  if (adapter::has_type(tensor, "i8")) return Element::i8;
  if (adapter::has_type(tensor, "ui8")) return Element::ui8;
  if (adapter::has_type(tensor, "i16")) return Element::i16;
  adapter::require(adapter::has_type(tensor, "f32"), "no kernel for these types");
  return Element::f32;
}

Affine affine_of(const assay_tensor& tensor) {
  const auto [zero, low, high] = whole_range(tensor);
  adapter::require(std::isnormal(tensor.scale) && tensor.scale > 0 &&
                       tensor.zero_point == std::clamp(zero, low, high),
                   "a scale or zero point is outside the op's domain");
  return {tensor.scale, zero};
}

Affine i8_affine(const assay_tensor& tensor) {
  adapter::require(adapter::has_type(tensor, "i8"), "no kernel for these types");
  return affine_of(tensor);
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
  const auto high = static_cast<std::int64_t>(
      std::clamp<__int128>(((product >> 30) + 1) >> 1, INT64_MIN / 2, INT64_MAX / 2));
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

OutputRange range_of(const assay_tensor& tensor, const Bounds& bounds) {
  const Affine y = affine_of(tensor);
  const OutputRange whole = whole_range(tensor);
  const auto quantized = [&](float bound) {
    const double steps = std::round(bound / y.scale);
    return static_cast<std::int32_t>(std::clamp<double>(y.zero + steps, whole.low, whole.high));
  };
  return {y.zero, bounds.low ? quantized(*bounds.low) : whole.low,
          bounds.high ? quantized(*bounds.high) : whole.high};
}

std::optional<int> near_exponent(float scale) {
  const float logarithm = std::log(scale) * (1.0F / std::numbers::ln2_v<float>);
  const float nearest = std::round(logarithm);
  if (std::abs(logarithm - nearest) < 1e-3F) return static_cast<int>(nearest);
  return std::nullopt;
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
