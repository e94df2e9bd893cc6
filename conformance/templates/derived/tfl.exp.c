#include <assay/kit.h>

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

static float exponential(float x) {
  if (!(x > -110.0F)) return x < 0 ? 0.0F : x;
  const double size = x < 0 ? -x : x;
  const double power = 1 + wide_exponential(size < 110 ? size : 110);
  return (float)(x < 0 ? 1 / power : power);
}

/* Replace this function. */
static void my_kernel(const float* x, float* y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const float power = exponential(x[i]);
    y[i] = power;
  }
}

static assay_status run(assay_call* call) {
  const assay_tensor* y = &call->outputs[0];
  my_kernel(call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.exp", .run = run, .types = "f32", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
