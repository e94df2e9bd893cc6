#include "fixed_point.h"
#include "kernel.h"
#include "routines/rescale_helium.h"

BARE_INLINE int32x4_t exponential(int32x4_t a) {
  const int32x4_t rest = vorrq_s32(a, vdupq_n_s32(-BARE_QUARTER));
  const int32x4_t u = vaddq_n_s32(vshlq_n_s32(rest, 5), BARE_EIGHTH);
  const int32x4_t u2 = vqrdmulhq_s32(u, u);
  const int32x4_t u3 = vqrdmulhq_s32(u2, u);
  const int32x4_t u4 = vqrdmulhq_s32(u2, u2);
  /* Neither operand of VRSHR is negative, so its ties go away from zero. */
  const int32x4_t series = vrshrq_n_s32(
      vaddq_s32(vqrdmulhq_n_s32(vaddq_s32(vrshrq_n_s32(u4, 2), u3), BARE_THIRD), u2), 1);
  int32x4_t y = vaddq_n_s32(vqrdmulhq_n_s32(vaddq_s32(u, series), BARE_EXP_OF_MINUS_EIGHTH),
                            BARE_EXP_OF_MINUS_EIGHTH);
  /* Each bit of the quarters passes through the sign, the lowest first. */
  const int32x4_t quarters = vsubq_s32(rest, a);
#pragma GCC unroll 7
  for (int bit = 0; bit < BARE_QUARTER_BITS; ++bit) {
    const mve_pred16_t is_set = vcmpltq_n_s32(vshlq_r_s32(quarters, BARE_QUARTER_BITS - bit), 0);
    y = vqrdmulhq_m_n_s32(y, y, bare_exp_of_minus_quarters[bit], is_set);
  }
  return vdupq_m_n_s32(y, INT32_MAX, vcmpeqq_n_s32(a, 0));
}

/* 0 in the lanes that are off. */
static int32x4_t weights_of(const assay_softmax_params* p, const int8_t* x, int32_t greatest,
                            mve_pred16_t lanes) {
  const int32x4_t difference = vsubq_n_s32(vldrbq_z_s32(x, lanes), greatest);
  const int32x4_t y =
      exponential(vqrdmulhq_n_s32(vshlq_r_s32(difference, p->shift), p->multiplier));
  return vpselq_s32(y, vdupq_n_s32(0), vcmpgeq_m_n_s32(difference, p->diff_min, lanes));
}

void bare_softmax_row(const assay_softmax_params* params, const int8_t* x, int8_t* y) {
  const int32_t count = params->row_size;
  int8_t greatest = INT8_MIN;
  for (int32_t i = 0; i < count; i += 16) {
    const mve_pred16_t lanes = vctp8q(count - i);
    greatest = vmaxvq_p_s8(greatest, vldrbq_z_s8(x + i, lanes), lanes);
  }
  int32_t sum = 0;
  for (int32_t i = 0; i < count && sum < BARE_LONG_SUM; i += 4) {
    const int32x4_t weights = weights_of(params, x + i, greatest, vctp32q(count - i));
    sum = vaddvaq_s32(sum, vrshrq_n_s32(weights, BARE_SUM_BITS));
  }
  const bare_reciprocal scale = bare_reciprocal_of(sum);
  for (int32_t i = 0; i < count; i += 4) {
    const mve_pred16_t lanes = vctp32q(count - i);
    const int32x4_t shares = bare_scale_down_lanes(weights_of(params, x + i, greatest, lanes),
                                                   scale.multiplier, scale.shift);
    vstrbq_p_s32(y + i, bare_clamp_lanes(vaddq_n_s32(shares, INT8_MIN), INT8_MIN, INT8_MAX), lanes);
  }
}
