#include "kernels.h"
#include "routines/map_helium.h"

typedef struct bounds {
  float32x4_t min;
  float32x4_t max;
} bounds;

/* VMAXNM would drop NaN and -0, and VCMP's "less than" holds for NaN. "Greater than" does not. */
BARE_INLINE int32x4_t subtract(const void* constants, int32x4_t a, int32x4_t b) {
  const bounds* c = constants;
  float32x4_t y = vsubq_f32(vreinterpretq_f32_s32(a), vreinterpretq_f32_s32(b));
  y = vpselq_f32(c->min, y, vcmpgtq_f32(c->min, y));
  y = vpselq_f32(c->max, y, vcmpgtq_f32(y, c->max));
  return vreinterpretq_s32_f32(y);
}

void bare_sub_f32(const assay_sub_params* params, const bare_row* row) {
  const bounds c = {vdupq_n_f32(params->float_activation_min),
                    vdupq_n_f32(params->float_activation_max)};
  bare_map(BARE_I32, subtract, &c, row);
}
