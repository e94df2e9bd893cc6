#include <algorithm>
#include <functional>
#include <limits>
#include <string_view>

#include "conformance/backends/adapter/shapes.h"
#include "conformance/backends/simd/ops/tfl/sub/parameters.h"

namespace assay::simd {
namespace {

template <typename T>
RowsKernel plain_kernel(void (*kernel)(const BinaryOperands&, T, T), const Bounds& bounds) {
  const T low = bounds.low ? static_cast<T>(*bounds.low) : std::numeric_limits<T>::lowest();
  const T high = bounds.high ? static_cast<T>(*bounds.high) : std::numeric_limits<T>::max();
  return [=](const BinaryOperands& operands) { kernel(operands, low, high); };
}

// Only a layer whose output is nearly always 0 has such scales, so this is not worth vectors.
template <typename T>
void amplify(const BinaryOperands& operands, const QuantizedSub& p, Multiplier amplifier) {
  const auto scaled = [](std::int64_t x, const Scaler& by) {
    constexpr int kHeadroom = sizeof(T) == 1 ? 20 : 15;
    return rescale_wide(x << kHeadroom, {by.mantissa, -by.right_shift});
  };
  auto* y = static_cast<T*>(operands.y);
  operands.loops.for_each_from(0, [&](const Loops<2>::Offsets& at) {
    const std::int64_t difference =
        scaled(static_cast<const T*>(operands.a)[at[0]] - p.a_zero, p.a) -
        scaled(static_cast<const T*>(operands.b)[at[1]] - p.b_zero, p.b);
    *y++ = static_cast<T>(
        std::clamp<std::int64_t>(rescale_wide(difference, amplifier) + p.y_zero, p.low, p.high));
  });
}

template <typename T>
RowsKernel quantized_kernel(void (*kernel)(const BinaryOperands&, const QuantizedSub&),
                            const Bounds& bounds, assay_call* call) {
  const auto affine = [](const assay_tensor& tensor) {
    return Affine{tensor.scale, tensor.zero_point};
  };
  const Derived derived =
      derive_parameters({affine(call->inputs[0]), affine(call->inputs[1]), affine(call->outputs[0]),
                         std::numeric_limits<T>::min(), std::numeric_limits<T>::max(), bounds,
                         assay_attr_int(call, "pot_scale_int16") != 0});
  adapter::require(!derived.problem, derived.problem);
  if (derived.amplifier)
    return [=](const BinaryOperands& operands) {
      amplify<T>(operands, derived.params, *derived.amplifier);
    };
  return [=](const BinaryOperands& operands) {
    (derived.shifted ? sub_i16_shifted : kernel)(operands, derived.params);
  };
}

RowsKernel choose_kernel(assay_call* call) {
  const std::string_view type = call->inputs[0].type;
  const Bounds bounds = activation_bounds(call);
  if (type == call->inputs[1].type && type == call->outputs[0].type) {
    if (type == "f32") return plain_kernel(sub_f32, bounds);
    if (type == "i32") return plain_kernel(sub_i32, bounds);
    if (type == "i64") return plain_kernel(sub_i64, bounds);
    if (type == "i8") return quantized_kernel<std::int8_t>(sub_i8, bounds, call);
    if (type == "ui8") return quantized_kernel<std::uint8_t>(sub_ui8, bounds, call);
    if (type == "i16") return quantized_kernel<std::int16_t>(sub_i16, bounds, call);
  }
  throw adapter::Rejection("no kernel for these types");
}

adapter::Kernel prepare_sub(assay_call* call) {
  adapter::require_operands(call, 2, 2);
  return binary_kernel(call, choose_kernel(call));
}

}  // namespace

assay_op tfl_sub() { return {.name = "tfl.sub", .run = adapter::run_in_steps<prepare_sub>}; }

}  // namespace assay::simd
