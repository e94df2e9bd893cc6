#include "kernel.h"
#include "routines/rescale.h"

void bare_add(const assay_add_params* params, const bare_row* row) {
  const assay_add_params p = *params;
  const bare_ratio a_ratio = bare_ratio_of(p.input1_multiplier, p.input1_shift);
  const bare_ratio b_ratio = bare_ratio_of(p.input2_multiplier, p.input2_shift);
  const bare_ratio y_ratio = bare_ratio_of(p.output_multiplier, p.output_shift);
  const bare_row r = *row;
  const int8_t* a = r.a;
  const int8_t* b = r.b;
  int8_t* y = r.y;
  for (size_t i = 0; i < r.count; ++i, a += r.a_step, b += r.b_step) {
    const int32_t u =
        bare_scale_down(bare_shift_left(*a + p.input1_offset, p.left_shift), &a_ratio);
    const int32_t v =
        bare_scale_down(bare_shift_left(*b + p.input2_offset, p.left_shift), &b_ratio);
    y[i] = (int8_t)bare_clamp(bare_scale_down(u + v, &y_ratio) + p.output_offset, p.activation_min,
                              p.activation_max);
  }
}
