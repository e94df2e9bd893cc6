/* For each vector of weights, the patches have a vector of each pixel. */
#include <arm_mve.h>

#include "dots16.h"

void bare_hold_patch16(const int16_t* patch, int32_t depth, int16_t* patches, int index, int held) {
  int16_t* to = patches + (ptrdiff_t)index * BARE_PATCH_UNIT;
  for (int32_t i = 0; i < depth; i += BARE_PATCH_UNIT, to += (ptrdiff_t)held * BARE_PATCH_UNIT)
    vstrhq_s16(to, vldrhq_s16(patch + i));
}

BARE_INLINE const int16_t* add_products(int32_t* sums, int16x8_t weights, const int16_t* x,
                                        int held) {
#pragma GCC unroll 4
  for (int i = 0; i < held; ++i, x += BARE_PATCH_UNIT)
    sums[i] = vmladavaq_s16(sums[i], weights, vldrhq_s16(x));
  return x;
}

BARE_INLINE void dots_as(const int16_t* x, const int8_t* w, uint32_t count, int held, int32_t* to) {
  int32_t sums[BARE_AT_ONCE] = {0};
  for (uint32_t left = count / BARE_PATCH_UNIT; left > 0; --left, w += BARE_PATCH_UNIT)
    x = add_products(sums, vldrbq_s16(w), x, held);
  if (count % BARE_PATCH_UNIT != 0)
    add_products(sums, vldrbq_z_s16(w, vctp16q(count % BARE_PATCH_UNIT)), x, held);
#pragma GCC unroll 4
  for (int i = 0; i < held; ++i) to[i] = sums[i];
}

void bare_dots16(const int16_t* patches, const int8_t* w, int32_t count, int held, int32_t* sums) {
  if (held == 1) {
    dots_as(patches, w, (uint32_t)count, 1, sums);
  } else {
    dots_as(patches, w, (uint32_t)count, BARE_AT_ONCE, sums);
  }
}

void bare_channel_dots16(const bare_window* taps, const int16_t* x, const int8_t* w,
                         int32_t* sums) {
  int32x4_t totals = vdupq_n_s32(0);
  for (ptrdiff_t i = 0; i < taps->rows; ++i) {
    const int16_t* values = x + i * taps->x_row;
    const int8_t* weights = w + i * taps->w_row;
    for (int32_t left = taps->columns; left > 0;
         --left, values += taps->x_column, weights += taps->w_column)
      totals = vaddq_s32(totals, vmulq_s32(vldrhq_s32(values), vldrbq_s32(weights)));
  }
  vstrwq_s32(sums, totals);
}
