#include <assay/kit.h>

/* Without a math library. log m is 2 atanh((m - 1) / (m + 1)). */
static float logarithm(float x) {
  const float zero = 0;
  if (x <= 0) return (x == 0 ? -1 : zero) / zero;
  if (!(x < 1e39)) return x;
  double m = x;
  int exponent = 0;
  while (m > 1.5) {
    m /= 2;
    ++exponent;
  }
  while (m < 0.75) {
    m *= 2;
    --exponent;
  }
  const double t = (m - 1) / (m + 1);
  double series = 0;
  for (int odd = 15; odd > 0; odd -= 2) series = 1.0 / odd + series * t * t;
  return (float)(exponent * 0.6931471805599453 + 2 * t * series);
}

/* Replace this function. */
static void my_kernel(const float* x, float* y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const float value = logarithm(x[i]);
    y[i] = value;
  }
}

static assay_status run(assay_call* call) {
  const assay_tensor* y = &call->outputs[0];
  my_kernel(call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.log", .run = run, .types = "f32", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
