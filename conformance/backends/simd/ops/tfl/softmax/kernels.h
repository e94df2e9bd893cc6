// A lane lies at most 255 below its row's greatest, so the exponentials come from a table.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "conformance/backends/simd/routines/quantized.h"

namespace assay::simd {

// By the distance from the greatest, with 31 fraction bits.
using Exponentials = std::array<std::int32_t, 256>;

// The multiplier's exponent is positive.
Exponentials exponentials(Multiplier multiplier);

void softmax_row(const Exponentials& table, const std::int8_t* x, std::int8_t* y,
                 std::size_t count);

}  // namespace assay::simd
