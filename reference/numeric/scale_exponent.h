#pragma once

#include <optional>

namespace assay {

// The k for which TFLite takes `scale` to be 2^k, if there is one. In float32 it computes
// g = ln(scale) * (1 / ln 2), and accepts the nearest integer if that is less than 0.001 from g.
std::optional<int> scale_exponent(float scale);

// The least and the greatest scale that count as 2^exponent, for an exponent of -149 to 128.
struct ScaleWindow {
  float least;
  float greatest;
};
ScaleWindow scale_window(int exponent);

}  // namespace assay
