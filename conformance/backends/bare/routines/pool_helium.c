#include "pool.h"
#include "rescale_helium.h"

/* Helium cannot divide. The product with the reciprocal is the quotient, or 1 short of it. */
BARE_INLINE int32x4_t divide_rounding(int32x4_t sum, uint32_t count) {
  const uint32x4_t size = vaddq_n_u32(vreinterpretq_u32_s32(vabsq_s32(sum)), count / 2);
  const uint32x4_t guess = vmulhq_u32(size, vdupq_n_u32(UINT32_MAX / count));
  const mve_pred16_t is_short = vcmpcsq_n_u32(vmlaq_n_u32(size, guess, -count), count);
  const int32x4_t quotient = vreinterpretq_s32_u32(vaddq_m_n_u32(guess, guess, 1, is_short));
  return vnegq_m_s32(quotient, quotient, vcmpltq_n_s32(sum, 0));
}

void bare_average_of_window(const bare_pool_window* window, int8_t* y) {
  const bare_pool_window w = *window;
  for (int32_t c = 0; c < w.channels; c += 4) {
    const mve_pred16_t lanes = vctp32q(w.channels - c);
    int32x4_t sum = vdupq_n_s32(0);
    for (ptrdiff_t i = 0; i < w.rows; ++i) {
      const int8_t* x = w.x + i * w.row_stride + c;
      for (int32_t left = w.columns; left > 0; --left, x += w.channels)
        sum = vaddq_s32(sum, vldrbq_z_s32(x, lanes));
    }
    const int32x4_t mean = divide_rounding(sum, (uint32_t)(w.rows * w.columns));
    vstrbq_p_s32(y + c, bare_clamp_lanes(mean, w.min, w.max), lanes);
  }
}

void bare_max_of_window(const bare_pool_window* window, int8_t* y) {
  const bare_pool_window w = *window;
  for (int32_t c = 0; c < w.channels; c += 16) {
    const mve_pred16_t lanes = vctp8q(w.channels - c);
    int8x16_t greatest = vdupq_n_s8((int8_t)w.min);
    for (ptrdiff_t i = 0; i < w.rows; ++i) {
      const int8_t* x = w.x + i * w.row_stride + c;
      for (int32_t left = w.columns; left > 0; --left, x += w.channels)
        greatest = vmaxq_s8(greatest, vldrbq_z_s8(x, lanes));
    }
    vstrbq_p_s8(y + c, vminq_s8(greatest, vdupq_n_s8((int8_t)w.max)), lanes);
  }
}
