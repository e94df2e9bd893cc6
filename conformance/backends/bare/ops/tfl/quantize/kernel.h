#ifndef BARE_TFL_QUANTIZE_KERNEL_H
#define BARE_TFL_QUANTIZE_KERNEL_H

#include <assay/tfl_quantize.h>

#include "routines/rescale.h"

void bare_quantize_f32(const assay_quantize_params* params, const float* x, int8_t* y,
                       size_t count);
void bare_quantize_i8(const assay_quantize_params* params, const int8_t* x, int8_t* y,
                      size_t count);

/* The fraction is exact, where adding a half would round. */
BARE_INLINE int8_t bare_quantize_lane(const assay_quantize_params* p, float x) {
  const float quotient = x / p->output_scale;
  const int32_t whole = (int32_t)quotient;
  const float fraction = quotient - (float)whole;
  const int32_t nearest = whole + (fraction >= 0.5F) - (fraction <= -0.5F);
  return (int8_t)bare_clamp(nearest + p->output_offset, INT8_MIN, INT8_MAX);
}

#endif
