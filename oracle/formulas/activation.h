// TFLite's fused activations, as bounds on the real result.
#pragma once

#include <optional>
#include <string_view>

namespace assay::opinion {

struct RealBounds {
  std::optional<float> low, high;
};

// Nothing unless `activation` is spelled as in the TFLite schema.
inline std::optional<RealBounds> real_bounds(std::string_view activation) {
  if (activation == "RELU") return RealBounds{0.0f, std::nullopt};
  if (activation == "RELU_N1_TO_1") return RealBounds{-1.0f, 1.0f};
  if (activation == "RELU6") return RealBounds{0.0f, 6.0f};
  if (activation == "NONE" || activation == "TANH" || activation == "SIGN_BIT") return RealBounds{};
  return std::nullopt;
}

}  // namespace assay::opinion
