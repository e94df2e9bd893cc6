// A call's activation and scales, as the library takes them.
#pragma once

#include <string_view>
#include <utility>

#include "conformance/backends/xnnpack/library.h"

namespace assay::xnnpack {

inline Bounds bounds_of(assay_call* call) {
  const std::string_view activation = assay_attr_text(call, "activation");
  if (activation == "RELU") return {.low = 0};
  if (activation == "RELU_N1_TO_1") return {-1, 1};
  if (activation == "RELU6") return {0, 6};
  return {};
}

inline Scale scale_of(const assay_tensor& tensor, std::string_view type = "i8") {
  adapter::require(adapter::has_type(tensor, type), "an operand has another type");
  if (type == "f32") return {};
  adapter::require(type == "i8" ? std::in_range<std::int8_t>(tensor.zero_point)
                                : std::in_range<std::uint8_t>(tensor.zero_point),
                   "a zero point is outside its type");
  return {tensor.scale, tensor.zero_point};
}

template <adapter::Kernel (*prepare)(assay_call*)>
assay_status run_clamped(assay_call* call) {
  const std::string_view activation = assay_attr_text(call, "activation");
  if (activation == "TANH" || activation == "SIGN_BIT")
    return assay_decline(call, "the activation is no clamp");
  return adapter::run_in_steps<prepare>(call);
}

}  // namespace assay::xnnpack
