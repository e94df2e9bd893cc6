#include <assay/tfl_quantize.h>

/* The nearest integer, with ties away from zero. It must fit. */
static int32_t nearest(float x) {
  const int32_t whole = (int32_t)x;
  const float fraction = x - (float)whole;
  return whole + (fraction >= 0.5F) - (fraction <= -0.5F);
}

static int32_t clamp(int32_t x, int32_t min, int32_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

/* Replace this function. */
static void my_kernel(const assay_quantize_params* p, const float* x, int8_t* y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const float quotient = x[i] / p->output_scale;
    const int32_t rescaled = nearest(quotient);
    const int32_t unclamped = rescaled + p->output_offset;
    y[i] = (int8_t)clamp(unclamped, -128, 127);
  }
}

static assay_status run(assay_call* call) {
  const assay_quantize_params params = assay_quantize_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.quantize", .run = run, .types = "f32", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
