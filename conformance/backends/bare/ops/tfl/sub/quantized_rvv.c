#include <riscv_vector.h>

#include "plan.h"
#include "routines/element.h"

/* Elements `first` to `first + vl` of an operand, in 32-bit lanes. */
BARE_INLINE vint32m4_t load(bare_element type, const void* data, size_t step, size_t first,
                            size_t vl) {
  if (step == 0) return __riscv_vmv_v_x_i32m4(bare_load(type, data), vl);
  const void* from = (const uint8_t*)data + first * bare_size_of(type);
  switch (type) {
    case BARE_I8: return __riscv_vsext_vf4(__riscv_vle8_v_i8m1(from, vl), vl);
    case BARE_UI8:
      return __riscv_vreinterpret_i32m4(__riscv_vzext_vf4(__riscv_vle8_v_u8m1(from, vl), vl));
    default: return __riscv_vsext_vf2(__riscv_vle16_v_i16m2(from, vl), vl);
  }
}

BARE_INLINE void store(bare_element type, void* data, size_t first, vint32m4_t y, size_t vl) {
  const vint16m2_t narrow = __riscv_vncvt_x(y, vl);
  if (type == BARE_I16) {
    __riscv_vse16((int16_t*)data + first, narrow, vl);
  } else {
    __riscv_vse8((int8_t*)data + first, __riscv_vncvt_x(narrow, vl), vl);
  }
}

/* x * 2^shift for shift <= 0, ties away from zero. No rounding mode does that, so a negative x
 * loses 1 and ties go up. */
BARE_INLINE vint32m4_t shift_rounding(vint32m4_t x, int32_t shift, size_t vl) {
  if (shift == 0) return x;
  const vint32m4_t lowered = __riscv_vadd(x, __riscv_vsra(x, 31, vl), vl);
  return __riscv_vssra(lowered, (size_t)-shift, __RISCV_VXRM_RNU, vl);
}

BARE_INLINE vint32m4_t rescale(vint32m4_t x, int32_t multiplier, int32_t shift, size_t vl) {
  return shift_rounding(__riscv_vsmul(x, multiplier, __RISCV_VXRM_RNU, vl), shift, vl);
}

BARE_INLINE vint32m4_t clamp(vint32m4_t x, const assay_sub_params* p, size_t vl) {
  return __riscv_vmin(__riscv_vmax(x, p->activation_min, vl), p->activation_max, vl);
}

BARE_INLINE vint32m4_t scale_up(vint32m4_t x, int32_t offset, int32_t unit, size_t vl) {
  return __riscv_vmul(__riscv_vadd(x, offset, vl), unit, vl);
}

BARE_INLINE void general(bare_element type, const assay_sub_params* restrict p,
                         const bare_row* row) {
  const bare_sub_plan plan = bare_plan_sub(p, row);
  const bare_row* r = &plan.row;
  const int32_t unit = INT32_C(1) << p->left_shift;
  for (size_t i = 0, vl = 0; i < r->count; i += vl) {
    vl = __riscv_vsetvl_e32m4(r->count - i);
    const vint32m4_t coarse = load(type, r->a, r->a_step, i, vl);
    const vint32m4_t fine = load(type, r->b, r->b_step, i, vl);
    const vint32m4_t u = scale_up(coarse, plan.coarse_offset, plan.sign * (unit >> 1), vl);
    const vint32m4_t v = rescale(scale_up(fine, plan.fine_offset, unit, vl), plan.fine_multiplier,
                                 plan.fine_shift, vl);
    const vint32m4_t y =
        rescale(__riscv_vnmsac(u, plan.sign, v, vl), p->output_multiplier, p->output_shift, vl);
    store(type, r->y, i, clamp(__riscv_vadd(y, p->output_offset, vl), p, vl), vl);
  }
}

void bare_sub_i8(const assay_sub_params* params, const bare_row* row) {
  general(BARE_I8, params, row);
}

void bare_sub_ui8(const assay_sub_params* params, const bare_row* row) {
  general(BARE_UI8, params, row);
}

void bare_sub_i16(const assay_sub_params* params, const bare_row* row) {
  general(BARE_I16, params, row);
}

void bare_sub_power_of_two(const assay_sub_params* params, const bare_row* row) {
  const assay_sub_params p = *params;
  const bare_row r = *row;
  for (size_t i = 0, vl = 0; i < r.count; i += vl) {
    vl = __riscv_vsetvl_e32m4(r.count - i);
    const vint32m4_t u = shift_rounding(load(BARE_I16, r.a, r.a_step, i, vl), p.input1_shift, vl);
    const vint32m4_t v = shift_rounding(load(BARE_I16, r.b, r.b_step, i, vl), p.input2_shift, vl);
    store(BARE_I16, r.y, i, clamp(__riscv_vsub(u, v, vl), &p, vl), vl);
  }
}
