/* Requantization from i8 to i8. */
#include <assay/tfl_quantize.h>

#include "arithmetic.h"
#include "bugs.h"
#include "kernels.h"

static int8_t requantize(const assay_quantize_params* p, int32_t x) {
  const int64_t scaled = rescale(x + p->input_offset, p->multiplier, p->shift);
  return (int8_t)clamp(scaled + p->output_offset, INT8_MIN, INT8_MAX);
}

static void move_zero_point(const assay_quantize_params* p, const int8_t* x, int8_t* y,
                            size_t count) {
  int32_t delta = p->input_offset + p->output_offset;
  if (BUG(quantize_offset_delta_i8)) delta = (int8_t)delta;
  for (size_t i = 0; i < count; ++i) y[i] = (int8_t)clamp(x[i] + delta, INT8_MIN, INT8_MAX);
}

static void look_up(const assay_quantize_params* p, const int8_t* x, int8_t* y, size_t count) {
  int8_t table[256] = {0};
  const int32_t end = BUG(quantize_table_last_entry) ? INT8_MAX : INT8_MAX + 1;
  for (int32_t value = INT8_MIN; value < end; ++value) table[value + 128] = requantize(p, value);
  for (size_t i = 0; i < count; ++i) y[i] = table[x[i] + 128];
}

assay_status run_quantize(assay_call* call) {
  const assay_quantize_params p = assay_quantize_prepared(call);
  const int8_t* x = call->inputs[0].data;
  int8_t* y = call->outputs[0].data;
  const size_t count = call->outputs[0].count;
  if (p.multiplier == 1 << 30 && p.shift == 1 && count >= 32) {
    move_zero_point(&p, x, y, count);
  } else if (count >= 1024) {
    look_up(&p, x, y, count);
  } else {
    for (size_t i = 0; i < count; ++i) y[i] = requantize(&p, x[i]);
  }
  return ASSAY_OK;
}
