#include <assay/kit.h>

/* Toward zero, and at most 2^61 in size. NaN gives 0. */
static int64_t truncated(double x) {
  if (x > -0x1p61 && x < 0x1p61) return (int64_t)x;
  return ((x > 0) - (x < 0)) * ((int64_t)1 << 61);
}

static int64_t round_ties_away(double x) {
  const int64_t whole = truncated(x);
  const double fraction = x - (double)whole;
  return whole + (fraction >= 0.5 && fraction < 1) - (fraction <= -0.5 && fraction > -1);
}

static int64_t round_ties_to_even(double x) {
  const int64_t away = round_ties_away(x);
  const double error = (double)away - x;
  return away % 2 != 0 ? away - (error == 0.5) + (error == -0.5) : away;
}

static uint32_t float_bits(float x) {
  const union {
    float number;
    uint32_t bits;
  } both = {x};
  return both.bits;
}

/* Replace this function. */
static void my_kernel(const float* x, float* y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    /* is_whole is whether |x| is at least 2^23, or x is NaN */
    const int32_t is_whole = (((int64_t)float_bits(x[i]) & INT32_MAX) < 1258291200) == 0;
    const int64_t n = round_ties_to_even(x[i]);
    const float t1 = x[i] == 0 ? x[i] : (float)n;
    y[i] = is_whole ? x[i] : t1;
  }
}

static assay_status run(assay_call* call) {
  const assay_tensor* y = &call->outputs[0];
  my_kernel(call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.round", .run = run, .types = "f32", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
