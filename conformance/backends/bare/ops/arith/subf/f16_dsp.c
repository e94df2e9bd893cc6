/* The M4's FPU converts to and from f16. Assembly needs no -mfp16-format, as __fp16 would. */
#include "kernels.h"

static float widen(uint32_t half) {
  float value;
  __asm__("vcvtb.f32.f16 %0, %1" : "=t"(value) : "t"(half));
  return value;
}

static uint16_t narrow(float value) {
  uint32_t half;
  __asm__("vcvtb.f16.f32 %0, %1" : "=t"(half) : "t"(value));
  return (uint16_t)half;
}

void bare_subf_f16(const uint16_t* a, const uint16_t* b, uint16_t* y, size_t count) {
  for (size_t i = 0; i < count; ++i) y[i] = narrow(widen(a[i]) - widen(b[i]));
}
