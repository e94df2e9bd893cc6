#include "kernel.h"
#include "routines/rescale.h"

void bare_mul(const assay_mul_params* params, const bare_row* row) {
  const assay_mul_params p = *params;
  const bare_row r = *row;
  const int8_t* a = r.a;
  const int8_t* b = r.b;
  int8_t* y = r.y;
  for (size_t i = 0; i < r.count; ++i, a += r.a_step, b += r.b_step) {
    const int32_t product = (*a + p.input1_offset) * (*b + p.input2_offset);
    const int32_t scaled = bare_rescale(product, p.output_multiplier, p.output_shift);
    y[i] = (int8_t)bare_clamp(scaled + p.output_offset, p.activation_min, p.activation_max);
  }
}
