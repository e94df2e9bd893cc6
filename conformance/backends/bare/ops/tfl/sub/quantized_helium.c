#include "map_helium.h"
#include "plan.h"

/* x * 2^shift for shift <= 0, ties away from zero. VRSHL takes ties up, so a negative x first loses
 * 1 if there is a shift: VQDMLAH adds (x * 1) >> 31. */
BARE_INLINE int32x4_t shift_rounding(int32x4_t x, int32_t shift) {
  return vrshlq_n_s32(vqdmlahq_n_s32(x, x, shift < 0), shift);
}

BARE_INLINE int32x4_t rescale(int32x4_t x, int32_t multiplier, int32_t shift) {
  return shift_rounding(vqrdmulhq_n_s32(x, multiplier), shift);
}

BARE_INLINE int32x4_t clamp(int32x4_t x, const assay_sub_params* p) {
  return vminq_s32(vmaxq_s32(x, vdupq_n_s32(p->activation_min)), vdupq_n_s32(p->activation_max));
}

/* (x + offset) * unit, in one instruction. */
BARE_INLINE int32x4_t scale_up(int32x4_t x, int32_t offset, int32_t unit) {
  return vmlasq_n_s32(x, vdupq_n_s32(unit), offset * unit);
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
  const int32x4_t u = scale_up(coarse, plan->coarse_offset, plan->sign * (unit >> 1));
  const int32x4_t v =
      rescale(scale_up(fine, plan->fine_offset, unit), plan->fine_multiplier, plan->fine_shift);
  const int32x4_t y =
      rescale(vmlaq_n_s32(u, v, -plan->sign), p->output_multiplier, p->output_shift);
  return clamp(vaddq_n_s32(y, p->output_offset), p);
}

BARE_INLINE void map_general(bare_element type, const assay_sub_params* params,
                             const bare_sub_row* row) {
  const general_constants c = {*params, bare_plan_sub(params, row)};
  bare_map(type, general, &c, &c.plan.row);
}

BARE_INLINE int32x4_t power_of_two(const void* constants, int32x4_t a, int32x4_t b) {
  const assay_sub_params* p = constants;
  return clamp(vsubq_s32(shift_rounding(a, p->input1_shift), shift_rounding(b, p->input2_shift)),
               p);
}

void bare_sub_i8(const assay_sub_params* params, const bare_sub_row* row) {
  map_general(BARE_I8, params, row);
}

void bare_sub_ui8(const assay_sub_params* params, const bare_sub_row* row) {
  map_general(BARE_UI8, params, row);
}

void bare_sub_i16(const assay_sub_params* params, const bare_sub_row* row) {
  map_general(BARE_I16, params, row);
}

void bare_sub_power_of_two(const assay_sub_params* params, const bare_sub_row* row) {
  const assay_sub_params copy = *params;
  bare_map(BARE_I16, power_of_two, &copy, row);
}
