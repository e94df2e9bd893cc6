/* The fields of an f16 move into an f32 with no change of bias. That scales operands and result
 * alike, by 2^-112, and subnormals stay subnormal and need no case of their own. */
#include "f32_bits.h"
#include "kernels.h"

static uint32_t widen(uint32_t half) {
  const uint32_t bits = (half & 0x8000) << 16 | (half & 0x7fff) << 13;
  return (half & 0x7c00) == 0x7c00 ? bits | 0x7f800000 : bits;
}

static uint16_t narrow(uint32_t bits) {
  if (bare_is_nan(bits)) return 0x7e00;
  const uint32_t magnitude = bare_round_off(bits & 0x7fffffff, 13);
  return (uint16_t)((bits >> 16 & 0x8000) | (magnitude < 0x7c00 ? magnitude : 0x7c00));
}

void bare_subf_f16(const uint16_t* a, const uint16_t* b, uint16_t* y, size_t count) {
  for (size_t i = 0; i < count; ++i) y[i] = narrow(bare_subtract_bits(widen(a[i]), widen(b[i])));
}
