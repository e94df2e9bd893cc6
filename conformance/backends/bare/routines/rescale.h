/* TFLite's rescaling in plain C. docs/ops/int8.md calls the three steps H, R and S. */
#ifndef BARE_RESCALE_H
#define BARE_RESCALE_H

#include <stdint.h>

#include "inline.h"

/* a * b / 2^31, ties up. They are not both INT32_MIN. */
BARE_INLINE int32_t bare_high_product(int32_t a, int32_t b) {
  return (int32_t)(((int64_t)a * b + (INT32_C(1) << 30)) >> 31);
}

/* x / 2^bits, ties away from zero, for 1 to 31 bits. Adding a half first could overflow. */
BARE_INLINE int32_t bare_shift_right(int32_t x, int32_t bits) {
  return (((x - (x < 0)) >> (bits - 1)) + 1) >> 1;
}

BARE_INLINE int32_t bare_shift_left(int32_t x, int32_t bits) {
  return (int32_t)((uint32_t)x << bits);
}

/* x * multiplier * 2^(shift - 31), rounded twice. */
BARE_INLINE int32_t bare_rescale(int32_t x, int32_t multiplier, int32_t shift) {
  return shift < 0 ? bare_shift_right(bare_high_product(x, multiplier), -shift)
                   : bare_high_product(bare_shift_left(x, shift), multiplier);
}

BARE_INLINE int32_t bare_clamp(int32_t x, int32_t min, int32_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

/* A ratio below 1, made ready for many values under 2^30. Those need no branch. */
typedef struct bare_ratio {
  int32_t multiplier;
  int32_t right_shift;
  int32_t half;
  uint32_t shifts; /* 1 or 0 */
} bare_ratio;

BARE_INLINE bare_ratio bare_ratio_of(int32_t multiplier, int32_t shift) {
  return (bare_ratio){multiplier, -shift, (int32_t)((UINT32_C(1) << -shift) >> 1), shift < 0};
}

BARE_INLINE int32_t bare_shift_down(int32_t x, const bare_ratio* r) {
  return (x + r->half - (int32_t)((uint32_t)x >> 31 & r->shifts)) >> r->right_shift;
}

BARE_INLINE int32_t bare_scale_down(int32_t x, const bare_ratio* r) {
  return bare_shift_down(bare_high_product(x, r->multiplier), r);
}

#endif
