#include <assay/tfl_div.h>

/* NaN passes through. */
static float clamp_float(float x, float min, float max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

/* Replace this function. */
static void my_kernel(const assay_div_params* p, const float* a, const float* b, float* y,
                      size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const float quotient = a[i] / b[i];
    y[i] = clamp_float(quotient, p->activation_min, p->activation_max);
  }
}

static assay_status run(assay_call* call) {
  const assay_div_params params = assay_div_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].data, call->inputs[1].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.div", .run = run, .types = "f32", .limits = "broadcast=0", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
