#include "arithmetic.h"
#include "bugs.h"
#include "kernels.h"

enum { LANES = 16, LEAST_FOR_TABLE = 1024 };

static int8_t convert(const assay_quantize_params* p, int32_t x) {
  return clamp8(rescale(x + p->input_offset, p->multiplier, p->shift) + p->output_offset, INT8_MIN,
                INT8_MAX);
}

void requantize_s8(const assay_quantize_params* p, const int8_t* x, int8_t* y, size_t count) {
  if (count >= LANES && p->multiplier == 1 << 30 && p->shift == 1) {
    const int32_t exact = p->input_offset + p->output_offset;
    const int32_t delta = bug(quantize_offset_delta_i8) ? (int8_t)exact : exact;
    for (size_t i = 0; i < count; ++i) y[i] = clamp8(x[i] + delta, INT8_MIN, INT8_MAX);
  } else if (count >= LEAST_FOR_TABLE) {
    int8_t table[256] = {0};
    const int32_t end = bug(quantize_table_misses_127) ? INT8_MAX : INT8_MAX + 1;
    for (int32_t value = INT8_MIN; value < end; ++value) table[value + 128] = convert(p, value);
    for (size_t i = 0; i < count; ++i) y[i] = table[x[i] + 128];
  } else {
    for (size_t i = 0; i < count; ++i) y[i] = convert(p, x[i]);
  }
}
