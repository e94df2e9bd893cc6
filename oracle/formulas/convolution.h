// A convolution as a matrix product of patches and filters.
#pragma once

#include <cstdint>
#include <span>

#include "oracle/formulas/weighted.h"

namespace assay::opinion {

// The last steps of both convolutions, for a layer that has passed its other checks. `filters` is
// [channels, kh, kw, the input channels of a group].
Opinion convolve(const Weighted& layer, const Window& window, std::span<const std::int8_t> filters,
                 std::int64_t channels, std::int64_t groups);

// The same for f32.
Opinion convolve(const Weighted& layer, const Window& window, std::span<const float> filters,
                 std::int64_t channels, std::int64_t groups);

// An f32 x with i8 weights.
Opinion convolve_hybrid(const Weighted& layer, const Window& window, std::int64_t groups);

}  // namespace assay::opinion
