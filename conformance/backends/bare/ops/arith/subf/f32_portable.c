/* f32, and bf16 as its upper half. */
#include "f32_bits.h"
#include "kernels.h"

void bare_subf_f32(const float* a, const float* b, float* y, size_t count) {
  for (size_t i = 0; i < count; ++i) y[i] = a[i] - b[i];
}

void bare_subf_bf16(const uint16_t* a, const uint16_t* b, uint16_t* y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const uint32_t bits = bare_subtract_bits((uint32_t)a[i] << 16, (uint32_t)b[i] << 16);
    y[i] = (uint16_t)(bare_is_nan(bits) ? 0x7fc0 : bare_round_off(bits, 16));
  }
}
