/* Unlike f32, f16 keeps its subnormals in MVE, as long as FPSCR.FZ16 is clear. */
#include <arm_mve.h>

#include "kernels.h"

static uint16x8_t subtract(uint16x8_t a, uint16x8_t b) {
  return vreinterpretq_u16_f16(vsubq_f16(vreinterpretq_f16_u16(a), vreinterpretq_f16_u16(b)));
}

void bare_subf_f16(const uint16_t* a, const uint16_t* b, uint16_t* y, size_t count) {
  for (size_t left = count / 8; left > 0; --left, a += 8, b += 8, y += 8) {
    vstrhq_u16(y, subtract(vldrhq_u16(a), vldrhq_u16(b)));
  }
  const mve_pred16_t tail = vctp16q(count % 8);
  vstrhq_p_u16(y, subtract(vldrhq_z_u16(a, tail), vldrhq_z_u16(b, tail)), tail);
}
