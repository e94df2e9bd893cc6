// Weights, bias and scales, checked.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "conformance/backends/simd/routines/quantized.h"

namespace assay::simd {

// It points into the call.
struct Filter {
  const std::int8_t* weights;
  const std::int32_t* bias;             // or null
  std::vector<Multiplier> multipliers;  // one for each output channel
  std::int32_t x_zero;
  OutputRange range;
  std::int32_t w_zero = 0;  // FULLY_CONNECTED alone has one
  // What `weights` points to if they came as packed int4.
  std::shared_ptr<const std::vector<std::int8_t>> widened = {};
};

inline constexpr const char* kFilterTypes = "i8 i8xi4";

// The output channels lie along that axis of the weights, whose rank has been checked.
Filter filter_of(assay_call* call, std::int32_t axis);

}  // namespace assay::simd
