#include <assay/tfl_elu.h>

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

/* exp(x) - 1, without a math library. */
static double wide_exponential(double x) {
  const double ln2 = 0.6931471805599453;
  const int doublings = (int)(x / ln2);
  const double rest = x - doublings * ln2;
  double y = 0;
  for (int n = 16; n > 0; --n) y = (1 + y) * rest / n;
  for (int n = 0; n < doublings; ++n) y = 2 * y + 1;
  for (int n = 0; n > doublings; --n) y = (y - 1) / 2;
  return y;
}

static float exponential_minus_one(float x) {
  if (!(x > -110.0F)) return x < 0 ? -1.0F : x;
  return (float)wide_exponential(x < 110 ? x : 110);
}

static uint32_t float_bits(float x) {
  const union {
    float number;
    uint32_t bits;
  } both = {x};
  return both.bits;
}

static int64_t clamp64(int64_t x, int64_t min, int64_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

/* Replace this function. */
static void my_kernel(const assay_elu_params* p, const int8_t* x, int8_t* y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const int32_t A = x[i] + p->input_offset;
    const float v = p->input_scale * (float)A;
    const int32_t t1 = (int32_t)((int64_t)float_bits(v) & INT32_MAX);
    /* negative is whether the real value is below 0 */
    const int32_t negative = (((int64_t)float_bits(v) >> 31 ? -t1 : t1) < 0) &&
                             (((float_bits(v) & 0x7fffffff) > 0x7f800000) == 0);
    const float power = exponential_minus_one(v);
    const float t = negative ? power : v;
    /* level is t times 1 / output_scale in f32, with ties away from zero, plus output_offset,
     * within the type */
    const int32_t level = (int32_t)clamp64(
        round_ties_away(t * (1.0F / p->output_scale)) + p->output_offset, -128, 127);
    y[i] = (int8_t)level;
  }
}

static assay_status run(assay_call* call) {
  const assay_elu_params params = assay_elu_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.elu", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
