// From sums to results: bias, rescaling and activation.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "conformance/backends/simd/routines/quantized.h"

namespace assay::simd {

struct Scaling {
  Element result;
  std::vector<double> biases;  // one for each channel. An i64 too long for this saturates anyway.
  Bounds bounds = {};          // for f32, and the rest for the other types
  OutputRange range = {};
  std::vector<Multiplier> multipliers = {};
  bool is_wide = false;  // the multipliers are cut to 16 bits, and there is one rounding
};

enum class SumType : std::uint8_t { i32, f32, f64 };

// A finisher may read this many sums past the last.
inline constexpr std::ptrdiff_t kFinisherSlack = 256;

// The channels take turns, from the first on.
using Finisher = std::function<void(const void* sums, std::ptrdiff_t count, void* y)>;

// No sum is greater in size than `greatest`.
Finisher finisher_of(const Scaling& scaling, SumType type, double greatest);

}  // namespace assay::simd
