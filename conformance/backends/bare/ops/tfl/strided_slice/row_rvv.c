#include <riscv_vector.h>

#include "row.h"

static void copy_bytes(uint8_t* y, const uint8_t* x, size_t count) {
  for (size_t i = 0, vl = 0; i < count; i += vl) {
    vl = __riscv_vsetvl_e8m8(count - i);
    __riscv_vse8(y + i, __riscv_vle8_v_u8m8(x + i, vl), vl);
  }
}

#define GATHER(bits)                                                                            \
  for (size_t i = 0, vl = 0; i < count; i += vl) {                                              \
    const void* from = x + (ptrdiff_t)i * stride;                                               \
    void* to = y + i * size;                                                                    \
    vl = __riscv_vsetvl_e##bits##m8(count - i);                                                 \
    __riscv_vse##bits##_v_u##bits##m8(to, __riscv_vlse##bits##_v_u##bits##m8(from, stride, vl), \
                                      vl);                                                      \
  }

size_t bare_copy_row_wide(uint8_t* y, const uint8_t* x, size_t count, ptrdiff_t step, size_t size) {
  if (step == 1) {
    copy_bytes(y, x, count * size);
    return count;
  }
  const ptrdiff_t stride = step * (ptrdiff_t)size;
  switch (size) {
    case 1: GATHER(8) return count;
    case 2: GATHER(16) return count;
    case 4: GATHER(32) return count;
    case 8: GATHER(64) return count;
    default: return 0;
  }
}
