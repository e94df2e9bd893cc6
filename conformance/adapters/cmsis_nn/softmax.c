#include <assay/tfl_softmax.h>
#include <math.h>

#include "adapter.h"

#define EIGHT_BITS(function)                                                     \
  CALLER(function) {                                                             \
    const assay_softmax_params p = assay_softmax_prepared(call);                 \
    function(IN(0), p.rows, p.row_size, p.multiplier, p.shift, p.diff_min, OUT); \
    return ASSAY_OK;                                                             \
  }

EIGHT_BITS(arm_softmax_s8)
EIGHT_BITS(arm_softmax_u8)
EIGHT_BITS(arm_softmax_s8_s16)

enum { STRETCHES = 512 };

/* Through f64, so that every C library gives the same. */
static float exponential(float v) { return (float)exp((double)v); }

static float reciprocal(float v) { return 1 / (1 + v); }

/* A runtime supplies the tables. docs/ops/int8.md says how it works them out. */
static void fill_table(int16_t* table, float (*f)(float), float first, float last) {
  const float unit = 65536 / (2.0F / 65535 * 32767 - 2.0F / 65535 * -32768);
  const float step = (last - first) / (float)STRETCHES;
  for (int i = 0; i < STRETCHES; ++i) {
    const float start = first + (float)i * step;
    const float a = roundf(f(start) * unit);
    const float b = f(first + (float)(i + 1) * step) * unit;
    const float error = roundf((a + b) / 2) - roundf(f(start + step / 2) * unit);
    table[i] = (int16_t)fminf(a - roundf(error / 2), INT16_MAX);
  }
  table[STRETCHES] = (int16_t)fminf(roundf(f(last) * unit), INT16_MAX);
}

CALLER(arm_softmax_s16) {
  static int16_t exponentials[STRETCHES + 1];
  static int16_t reciprocals[STRETCHES + 1];
  if (reciprocals[0] == 0) {
    fill_table(exponentials, exponential, 10.0F / 65535 * -65535, 0);
    fill_table(reciprocals, reciprocal, 0, 1.0F / 65535 * 65535);
  }
  const cmsis_nn_softmax_lut_s16 tables = {.exp_lut = exponentials, .one_by_one_lut = reciprocals};
  const assay_softmax_params p = assay_softmax_prepared(call);
  return answer(call,
                arm_softmax_s16(IN(0), p.rows, p.row_size, p.multiplier, p.shift, &tables, OUT));
}

#if ARM_NN_ENABLE_F32

CALLER(arm_softmax_f32) {
  const assay_softmax_params p = assay_softmax_prepared(call);
  if (p.beta != 1) return assay_exclude(call, "that beta is 1");
  return answer(call, arm_softmax_f32(IN(0), p.rows, p.row_size, OUT));
}

#endif
