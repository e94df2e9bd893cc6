/* f32, and bf16 as its upper half. MVE flushes their subnormals and the scalar unit does not, so
 * the tails are vectors too. */
#include <arm_mve.h>

#include "kernels.h"

void bare_subf_f32(const float* a, const float* b, float* y, size_t count) {
  for (size_t left = count / 4; left > 0; --left, a += 4, b += 4, y += 4) {
    vstrwq_f32(y, vsubq_f32(vldrwq_f32(a), vldrwq_f32(b)));
  }
  const mve_pred16_t tail = vctp32q(count % 4);
  vstrwq_p_f32(y, vsubq_f32(vldrwq_z_f32(a, tail), vldrwq_z_f32(b, tail)), tail);
}

static float32x4_t widen(uint32x4_t halves) {
  return vreinterpretq_f32_u32(vshlq_n_u32(halves, 16));
}

/* MVE gives only the default NaN, which survives the rounding. */
static inline uint32x4_t subtract_bf16(uint32x4_t a, uint32x4_t b) {
  const uint32x4_t bits = vreinterpretq_u32_f32(vsubq_f32(widen(a), widen(b)));
  const uint32x4_t odd = vandq_u32(vshrq_n_u32(bits, 16), vdupq_n_u32(1));
  return vshrq_n_u32(vaddq_n_u32(vaddq_u32(bits, odd), 0x7fff), 16);
}

void bare_subf_bf16(const uint16_t* a, const uint16_t* b, uint16_t* y, size_t count) {
  for (size_t left = count / 4; left > 0; --left, a += 4, b += 4, y += 4) {
    vstrhq_u32(y, subtract_bf16(vldrhq_u32(a), vldrhq_u32(b)));
  }
  const mve_pred16_t tail = vctp32q(count % 4);
  vstrhq_p_u32(y, subtract_bf16(vldrhq_z_u32(a, tail), vldrhq_z_u32(b, tail)), tail);
}
