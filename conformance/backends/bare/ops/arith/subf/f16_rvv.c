/* The V extension has no f16, so this is the method of f16_portable.c on vectors. */
#include <riscv_vector.h>

#include "kernels.h"

static vfloat32m4_t load(const uint16_t* from, size_t vl) {
  const vuint32m4_t half = __riscv_vzext_vf2(__riscv_vle16_v_u16m2(from, vl), vl);
  const vuint32m4_t sign = __riscv_vsll(__riscv_vand(half, 0x8000, vl), 16, vl);
  const vuint32m4_t magnitude = __riscv_vand(half, 0x7fff, vl);
  const vuint32m4_t bits = __riscv_vor(sign, __riscv_vsll(magnitude, 13, vl), vl);
  const vbool8_t not_finite = __riscv_vmsgeu(magnitude, 0x7c00, vl);
  return __riscv_vreinterpret_f32m4(__riscv_vor_mu(not_finite, bits, bits, 0x7f800000, vl));
}

static vuint16m2_t narrow(vfloat32m4_t value, size_t vl) {
  const vuint32m4_t bits = __riscv_vreinterpret_u32m4(value);
  const vuint16m2_t sign = __riscv_vand(__riscv_vnsrl(bits, 16, vl), 0x8000, vl);
  const vuint16m2_t magnitude =
      __riscv_vnclipu(__riscv_vand(bits, 0x7fffffff, vl), 13, __RISCV_VXRM_RNE, vl);
  const vuint16m2_t half = __riscv_vor(sign, __riscv_vminu(magnitude, 0x7c00, vl), vl);
  return __riscv_vmerge(half, 0x7e00, __riscv_vmfne(value, value, vl), vl);
}

void bare_subf_f16(const uint16_t* a, const uint16_t* b, uint16_t* y, size_t count) {
  for (size_t i = 0, vl = 0; i < count; i += vl) {
    vl = __riscv_vsetvl_e32m4(count - i);
    __riscv_vse16(y + i, narrow(__riscv_vfsub(load(a + i, vl), load(b + i, vl), vl), vl), vl);
  }
}
