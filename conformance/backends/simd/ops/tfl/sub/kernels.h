#pragma once

#include <cstdint>

#include "conformance/backends/simd/routines/binary/operands.h"
#include "conformance/backends/simd/routines/quantized.h"

namespace assay::simd {

// mantissa / 2^31 / 2^right_shift
struct Scaler {
  std::int32_t mantissa = 0;
  int right_shift = 0;
};

struct QuantizedSub {
  OutputRange range() const { return {y_zero, low, high}; }

  std::int32_t a_zero = 0;
  std::int32_t b_zero = 0;
  std::int32_t y_zero = 0;
  Scaler a;  // this or b's is exactly one half
  Scaler b;
  Scaler y;
  std::int32_t low = 0;
  std::int32_t high = 0;
  bool adds = false;  // a + b; it is then b's scaler that is one half
};

void sub_f32(const BinaryOperands& operands, float low, float high);
void sub_i32(const BinaryOperands& operands, std::int32_t low, std::int32_t high);
void sub_i64(const BinaryOperands& operands, std::int64_t low, std::int64_t high);
void sub_i8(const BinaryOperands& operands, const QuantizedSub& params);
void sub_ui8(const BinaryOperands& operands, const QuantizedSub& params);
void sub_i16(const BinaryOperands& operands, const QuantizedSub& params);
// Only the operands' right shifts and the bounds apply.
void sub_i16_shifted(const BinaryOperands& operands, const QuantizedSub& params);

}  // namespace assay::simd
