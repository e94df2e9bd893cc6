#include "conformance/backends/simd/routines/table/operator.h"

#include <cmath>

#include "conformance/backends/adapter/call.h"
#include "conformance/backends/simd/routines/fixed.h"
#include "conformance/backends/simd/routines/table/kernels.h"

namespace assay::simd {
namespace {

// Of the logistic function at each 24th, with 16 fraction bits.
std::array<std::int32_t, 256> logistic_points() {
  std::array<std::int32_t, 256> points{};
  for (int i = 0; i < 256; ++i)
    points[i] = static_cast<std::int32_t>(std::lround(65536 / (1 + std::exp(-i / 24.0))));
  for (const int raised : {4,  8,  12, 14, 15, 16, 17, 19, 20,  21,  22,  25,  27,  28, 29,
                           30, 31, 33, 34, 35, 37, 39, 40, 41,  43,  44,  45,  46,  49, 50,
                           54, 62, 63, 64, 66, 82, 86, 93, 100, 103, 112, 116, 135, 255})
    ++points[raised];
  for (int i = 0; i < 255; ++i) points[i] |= (points[i + 1] - points[i]) << 16;
  return points;
}

Sigmoid sigmoid_of(float scale, bool is_tanh) {
  static const std::array<std::int32_t, 256> points = logistic_points();
  const std::optional<int> exponent = near_exponent(scale);
  if (exponent == -12 || (is_tanh && exponent == -11))
    return {exponent == -12 ? 3 : 6, 0, is_tanh, points.data()};
  double ratio = 12288.0 * scale;
  int shift = 0;
  for (; ratio <= 16383.5 && shift < 31; ++shift) ratio *= 2;
  adapter::require(ratio < 32768, "the scale of x is too large");
  return {static_cast<std::int32_t>(ratio), shift, is_tanh, points.data()};
}

// Of |x|, with 31 fraction bits.
Fixed positive_sigmoid(Fixed x, bool is_tanh) {
  if (!is_tanh) return reciprocal(kOne + exponential(-std::abs(x), 27));
  return 4 * (half_reciprocal(kOne + exponential(-std::abs(x), 26)) - kOne / 4);
}

std::int64_t sigmoid_steps(std::int32_t a, Multiplier by, bool is_tanh) {
  const Fixed radius = (Fixed{15} << 27 >> by.exponent) + (by.exponent >= 30 ? 1 : 0);
  if (a == 0) return is_tanh ? 0 : 128;
  if (std::abs(a) >= radius) return a < 0 ? INT32_MIN : INT32_MAX;
  const Fixed share = positive_sigmoid(times(Fixed{a} << by.exponent, by.mantissa), is_tanh);
  if (is_tanh) return shifted(a < 0 ? -share : share, 24);
  return shifted(a < 0 ? kOne - 1 - share : share, 23);
}

}  // namespace

Activation::Activation(assay_call* call) {
  adapter::require_operands(call, 1, 1);
  type = element_of(call->inputs[0]);
  adapter::require(element_of(call->outputs[0]) == type, "the output must have x's type");
  x = affine_of(call->inputs[0]);
  y = affine_of(call->outputs[0]);
}

adapter::Kernel table_kernel(assay_call* call,
                             const std::function<std::int64_t(std::int32_t)>& steps) {
  const assay_tensor& x = call->inputs[0];
  adapter::require(x.element_size == 1, "no kernel for these types");
  const auto [zero, low, high] = range_of(call->outputs[0]);
  ByteTable table{};
  for (std::int32_t level = low; level <= high; ++level) {
    table[static_cast<std::uint8_t>(level)] = static_cast<std::uint8_t>(
        std::clamp<std::int64_t>(steps(level - x.zero_point) + zero, low, high));
  }
  if (!adapter::shape_result(call, adapter::shape_of(x))) return nullptr;
  return [table, count = static_cast<std::ptrdiff_t>(x.count)](const adapter::Buffers& at) {
    look_up(table, static_cast<const std::uint8_t*>(at.a), static_cast<std::uint8_t*>(at.y), count);
  };
}

adapter::Kernel real_table_kernel(assay_call* call, float (*function)(float)) {
  const Activation op(call);
  return table_kernel(call, [&](std::int32_t a) {
    const float steps = function(op.x.scale * static_cast<float>(a)) * (1 / op.y.scale);
    return std::lround(std::clamp(steps, -256.0F, 256.0F));
  });
}

adapter::Kernel sigmoid_kernel(assay_call* call, bool is_tanh) {
  const Activation op(call);
  if (op.type == Element::i8) {
    const Multiplier by = multiplier_of(std::clamp(op.x.scale * 0x1p27, 1.0, 0x1p30));
    return table_kernel(call, [&](std::int32_t a) { return sigmoid_steps(a, by, is_tanh); });
  }
  const Sigmoid sigmoid = sigmoid_of(op.x.scale, is_tanh);
  const assay_tensor& x = call->inputs[0];
  if (!adapter::shape_result(call, adapter::shape_of(x))) return nullptr;
  return [sigmoid, count = static_cast<std::ptrdiff_t>(x.count)](const adapter::Buffers& at) {
    interpolate(sigmoid, static_cast<const std::int16_t*>(at.a), static_cast<std::int16_t*>(at.y),
                count);
  };
}

}  // namespace assay::simd
