/* The input with the larger scale has a ratio of exactly 1/2. It goes first, and is not rounded. */
#include "kernel.h"
#include "routines/map_helium.h"
#include "routines/rescale_helium.h"

BARE_INLINE int32x4_t add(const void* constants, int32x4_t coarse, int32x4_t fine) {
  const assay_add_params* p = constants;
  const int32_t unit = INT32_C(1) << p->left_shift;
  const int32x4_t u = bare_scale_up_lanes(coarse, p->input1_offset, unit >> 1);
  const int32x4_t v = bare_scale_down_lanes(bare_scale_up_lanes(fine, p->input2_offset, unit),
                                            p->input2_multiplier, p->input2_shift);
  const int32x4_t y = bare_scale_down_lanes(vaddq_s32(u, v), p->output_multiplier, p->output_shift);
  return bare_clamp_lanes(vaddq_n_s32(y, p->output_offset), p->activation_min, p->activation_max);
}

void bare_add(const assay_add_params* params, const bare_row* row) {
  assay_add_params p = *params;
  bare_row r = *row;
  if (p.input1_multiplier != INT32_C(1) << 30 || p.input1_shift != 0) {
    r = (bare_row){row->b, row->a, row->y, row->b_step, row->a_step, row->count};
    p.input1_offset = params->input2_offset;
    p.input2_offset = params->input1_offset;
    p.input2_multiplier = params->input1_multiplier;
    p.input2_shift = params->input1_shift;
  }
  bare_map(BARE_I8, add, &p, &r);
}
