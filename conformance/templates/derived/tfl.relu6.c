#include <assay/tfl_relu6.h>

/* x * multiplier * 2^(shift - 31), rounded twice as TFLite does. */
static int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int32_t right = shift < 0 ? -shift : 0;
  const int64_t high =
      ((int64_t)x * (INT32_C(1) << (shift + right)) * multiplier + (1 << 30)) >> 31;
  const int64_t half = ((int64_t)1 << right) >> 1;
  return (int32_t)(high < 0 ? -((half - high) >> right) : (high + half) >> right);
}

static int32_t clamp(int32_t x, int32_t min, int32_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

/* Replace this function. */
static void my_kernel(const assay_relu6_params* p, const int8_t* x, int8_t* y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const int32_t A = x[i] + p->input_offset;
    const int32_t rescaled = rescale(A, p->multiplier, p->shift);
    const int32_t unclamped = rescaled + p->output_offset;
    y[i] = (int8_t)clamp(unclamped, p->activation_min, p->activation_max);
  }
}

static assay_status run(assay_call* call) {
  const assay_relu6_params params = assay_relu6_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.relu6", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
