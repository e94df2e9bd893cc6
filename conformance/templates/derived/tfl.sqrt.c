#include <assay/kit.h>

/* Without a math library. Newton's steps fall until they reach the root. */
static float square_root(float x) {
  const float zero = 0;
  if (x < 0) return x * zero / zero; /* NaN */
  if (!(x > 0) || x * 0.5F == x) return x;
  double root = x > 1 ? x : 1;
  for (double next; (next = (root + x / root) / 2) < root;) root = next;
  return (float)root;
}

/* Replace this function. */
static void my_kernel(const float* x, float* y, size_t count) {
  for (size_t i = 0; i < count; ++i) y[i] = square_root(x[i]);
}

static assay_status run(assay_call* call) {
  const assay_tensor* y = &call->outputs[0];
  my_kernel(call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.sqrt", .run = run, .types = "f32", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
