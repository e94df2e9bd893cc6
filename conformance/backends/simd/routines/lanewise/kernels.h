// The int8 ops in which each lane stands alone. They share a file, as Highway is slow to compile.
#pragma once

#include <cstddef>
#include <cstdint>

#include "conformance/backends/simd/routines/binary/operands.h"
#include "conformance/backends/simd/routines/quantized.h"

namespace assay::simd {

struct QuantizedProduct {
  std::int32_t a_zero;
  std::int32_t b_zero;
  Multiplier multiplier;
  OutputRange range;
};

void mul_i8(const BinaryOperands& operands, const QuantizedProduct& product);
void quantize_f32(const float* x, std::int8_t* y, std::size_t count, Affine affine);
void dequantize_i8(const std::int8_t* x, float* y, std::size_t count, Affine affine);

}  // namespace assay::simd
