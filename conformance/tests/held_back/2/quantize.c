/* Requantization from int8 to int8. */
#include "bugs.h"
#include "kernels.h"
#include "quant.h"

enum { BLOCK = 64 };

void quantize_s8(const assay_quantize_params* p, const int8_t* x, int8_t* y, size_t count) {
  const bool same_scale =
      p->multiplier == 1 << 30 &&
      (p->shift == 1 || (p->shift > 1 && BUG(quantize_any_left_shift_is_unity)));
  size_t i = 0;
  if (same_scale) {
    for (; i < count / BLOCK * BLOCK; ++i)
      y[i] = clamp8(x[i] + p->input_offset + p->output_offset, INT8_MIN, INT8_MAX);
  }
  for (; i < count; ++i)
    y[i] = requantize((uint32_t)(x[i] + p->input_offset), p->multiplier, p->shift, p->output_offset,
                      INT8_MIN, INT8_MAX);
}
