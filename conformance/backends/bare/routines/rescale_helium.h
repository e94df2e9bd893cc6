/* TFLite's rescaling on four lanes. VQRDMULH is exactly its high product. VRSHL takes ties up, so a
 * negative lane first loses 1 wherever there is a shift. */
#ifndef BARE_RESCALE_HELIUM_H
#define BARE_RESCALE_HELIUM_H

#include <arm_mve.h>

#include "inline.h"

/* x * 2^shift for shift <= 0, ties away from zero. VQDMLAH adds (x * 1) >> 31. */
BARE_INLINE int32x4_t bare_shift_lanes(int32x4_t x, int32_t shift) {
  return vrshlq_n_s32(vqdmlahq_n_s32(x, x, shift < 0), shift);
}

/* x * multiplier * 2^(shift - 31), for shift <= 0. */
BARE_INLINE int32x4_t bare_scale_down_lanes(int32x4_t x, int32_t multiplier, int32_t shift) {
  return bare_shift_lanes(vqrdmulhq_n_s32(x, multiplier), shift);
}

/* The same for any shift. */
BARE_INLINE int32x4_t bare_rescale_lanes(int32x4_t x, int32_t multiplier, int32_t shift) {
  return bare_scale_down_lanes(vshlq_r_s32(x, shift > 0 ? shift : 0), multiplier,
                               shift < 0 ? shift : 0);
}

/* (x + offset) * unit, in one instruction. */
BARE_INLINE int32x4_t bare_scale_up_lanes(int32x4_t x, int32_t offset, int32_t unit) {
  return vmlasq_n_s32(x, vdupq_n_s32(unit), offset * unit);
}

BARE_INLINE int32x4_t bare_clamp_lanes(int32x4_t x, int32_t min, int32_t max) {
  return vminq_s32(vmaxq_s32(x, vdupq_n_s32(min)), vdupq_n_s32(max));
}

/* A ratio for each lane. */
typedef struct bare_lane_ratios {
  int32x4_t left; /* the shift if it is positive, else 0 */
  int32x4_t multiplier;
  int32x4_t right; /* the shift if it is negative, else 0 */
} bare_lane_ratios;

BARE_INLINE bare_lane_ratios bare_lane_ratios_of(int32x4_t multipliers, int32x4_t shifts) {
  const int32x4_t zero = vdupq_n_s32(0);
  return (bare_lane_ratios){vmaxq_s32(shifts, zero), multipliers, vminq_s32(shifts, zero)};
}

BARE_INLINE int32x4_t bare_rescale_each_lane(int32x4_t x, const bare_lane_ratios* r) {
  const int32x4_t high = vqrdmulhq_s32(vshlq_s32(x, r->left), r->multiplier);
  return vrshlq_s32(vqaddq_s32(high, vshrq_n_s32(vandq_s32(high, r->right), 31)), r->right);
}

#endif
