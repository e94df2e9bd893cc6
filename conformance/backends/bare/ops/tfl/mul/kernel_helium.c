#include "kernel.h"
#include "routines/map_helium.h"
#include "routines/rescale_helium.h"

BARE_INLINE int32x4_t multiply(const void* constants, int32x4_t a, int32x4_t b) {
  const assay_mul_params* p = constants;
  const int32x4_t product =
      vmulq_s32(vaddq_n_s32(a, p->input1_offset), vaddq_n_s32(b, p->input2_offset));
  const int32x4_t y = bare_rescale_lanes(product, p->output_multiplier, p->output_shift);
  return bare_clamp_lanes(vaddq_n_s32(y, p->output_offset), p->activation_min, p->activation_max);
}

void bare_mul(const assay_mul_params* params, const bare_row* row) {
  const assay_mul_params copy = *params;
  bare_map(BARE_I8, multiply, &copy, row);
}
