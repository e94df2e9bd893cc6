// From scales to what the kernels take.
#pragma once

#include <cstdint>

#include "conformance/backends/simd/ops/tfl/sub/kernels.h"
#include "conformance/backends/simd/routines/quantized.h"

namespace assay::simd {

struct QuantizedProblem {
  Affine a;
  Affine b;
  Affine y;
  std::int32_t type_min;
  std::int32_t type_max;
  Bounds bounds = {};
  bool may_shift = false;

  bool is_16_bit() const { return type_max == INT16_MAX; }
};

struct Derived {
  const char* problem = nullptr;  // if the rest is of no use
  QuantizedSub params = {};
  bool shifted = false;
  std::optional<Multiplier> amplifier = {};  // in place of params.y, for a ratio above 1
};

Derived derive_parameters(const QuantizedProblem& problem);

}  // namespace assay::simd
