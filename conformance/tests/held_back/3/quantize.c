/* QUANTIZE from i8 to i8. */
#include <assay/tfl_quantize.h>

#include "arithmetic.h"
#include "bugs.h"
#include "kernels.h"

enum { vector_worthwhile = 32, table_worthwhile = 1024 };

static int8_t convert(const assay_quantize_params* p, int32_t value) {
  const idx scaled = rescale(value + p->input_offset, p->multiplier, p->shift);
  return clamp(scaled + p->output_offset, INT8_MIN, INT8_MAX);
}

static void by_table(const assay_quantize_params* p, const int8_t* x, idx count, int8_t* y) {
  int8_t table[256] = {0};
  const int32_t end = BUG(quantize_table_last_entry) ? INT8_MAX : INT8_MAX + 1;
  for (int32_t value = INT8_MIN; value < end; ++value) table[(uint8_t)value] = convert(p, value);
  for (idx i = 0; i < count; ++i) y[i] = table[(uint8_t)x[i]];
}

assay_status run_quantize(assay_call* call) {
  const assay_quantize_params p = assay_quantize_prepared(call);
  const int8_t* x = call->inputs[0].data;
  int8_t* y = call->outputs[0].data;
  const idx count = (idx)call->outputs[0].count;
  const bool keeps_scale =
      p.multiplier == 1 << 30 && (BUG(quantize_offset_only_shift) ? p.shift > 0 : p.shift == 1);
  if (count >= table_worthwhile) {
    by_table(&p, x, count, y);
  } else if (count >= vector_worthwhile && keeps_scale) {
    for (idx i = 0; i < count; ++i)
      y[i] = clamp(x[i] + p.input_offset + p.output_offset, INT8_MIN, INT8_MAX);
  } else {
    for (idx i = 0; i < count; ++i) y[i] = convert(&p, x[i]);
  }
  return ASSAY_OK;
}
