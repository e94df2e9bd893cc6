/* f32, and bf16 as its upper half. */
#include <riscv_vector.h>

#include "kernels.h"

void bare_subf_f32(const float* a, const float* b, float* y, size_t count) {
  for (size_t i = 0, vl = 0; i < count; i += vl) {
    vl = __riscv_vsetvl_e32m8(count - i);
    const vfloat32m8_t difference =
        __riscv_vfsub(__riscv_vle32_v_f32m8(a + i, vl), __riscv_vle32_v_f32m8(b + i, vl), vl);
    __riscv_vse32(y + i, difference, vl);
  }
}

static vfloat32m8_t load_bf16(const uint16_t* from, size_t vl) {
  const vuint32m8_t halves = __riscv_vzext_vf2(__riscv_vle16_v_u16m4(from, vl), vl);
  return __riscv_vreinterpret_f32m8(__riscv_vsll(halves, 16, vl));
}

void bare_subf_bf16(const uint16_t* a, const uint16_t* b, uint16_t* y, size_t count) {
  for (size_t i = 0, vl = 0; i < count; i += vl) {
    vl = __riscv_vsetvl_e32m8(count - i);
    const vuint32m8_t bits =
        __riscv_vreinterpret_u32m8(__riscv_vfsub(load_bf16(a + i, vl), load_bf16(b + i, vl), vl));
    /* RISC-V gives only the canonical NaN, which survives the rounding. */
    __riscv_vse16(y + i, __riscv_vnclipu(bits, 16, __RISCV_VXRM_RNE, vl), vl);
  }
}
