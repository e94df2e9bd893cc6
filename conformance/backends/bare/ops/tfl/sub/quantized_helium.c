#include "plan.h"
#include "routines/map_helium.h"
#include "routines/rescale_helium.h"

BARE_INLINE int32x4_t clamp(int32x4_t x, const assay_sub_params* p) {
  return bare_clamp_lanes(x, p->activation_min, p->activation_max);
}

/* Copies, which no store of a byte can change. */
typedef struct general_constants {
  assay_sub_params params;
  bare_sub_plan plan;
} general_constants;

BARE_INLINE int32x4_t general(const void* constants, int32x4_t coarse, int32x4_t fine) {
  const assay_sub_params* p = &((const general_constants*)constants)->params;
  const bare_sub_plan* plan = &((const general_constants*)constants)->plan;
  const int32_t unit = INT32_C(1) << p->left_shift;
  const int32x4_t u = bare_scale_up_lanes(coarse, plan->coarse_offset, plan->sign * (unit >> 1));
  const int32x4_t v = bare_scale_down_lanes(bare_scale_up_lanes(fine, plan->fine_offset, unit),
                                            plan->fine_multiplier, plan->fine_shift);
  const int32x4_t y =
      bare_scale_down_lanes(vmlaq_n_s32(u, v, -plan->sign), p->output_multiplier, p->output_shift);
  return clamp(vaddq_n_s32(y, p->output_offset), p);
}

BARE_INLINE void map_general(bare_element type, const assay_sub_params* params,
                             const bare_row* row) {
  const general_constants c = {*params, bare_plan_sub(params, row)};
  bare_map(type, general, &c, &c.plan.row);
}

BARE_INLINE int32x4_t power_of_two(const void* constants, int32x4_t a, int32x4_t b) {
  const assay_sub_params* p = constants;
  return clamp(
      vsubq_s32(bare_shift_lanes(a, p->input1_shift), bare_shift_lanes(b, p->input2_shift)), p);
}

void bare_sub_i8(const assay_sub_params* params, const bare_row* row) {
  map_general(BARE_I8, params, row);
}

void bare_sub_ui8(const assay_sub_params* params, const bare_row* row) {
  map_general(BARE_UI8, params, row);
}

void bare_sub_i16(const assay_sub_params* params, const bare_row* row) {
  map_general(BARE_I16, params, row);
}

void bare_sub_power_of_two(const assay_sub_params* params, const bare_row* row) {
  const assay_sub_params copy = *params;
  bare_map(BARE_I16, power_of_two, &copy, row);
}
