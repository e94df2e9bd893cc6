#include <assay/tfl_add_n.h>

/* x * multiplier * 2^(shift - 31), rounded twice as TFLite does. */
static int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int32_t right = shift < 0 ? -shift : 0;
  const int64_t high =
      ((int64_t)x * (INT32_C(1) << (shift + right)) * multiplier + (1 << 30)) >> 31;
  const int64_t half = ((int64_t)1 << right) >> 1;
  return (int32_t)(high < 0 ? -((half - high) >> right) : (high + half) >> right);
}

static int8_t clamp(int32_t x, int32_t min, int32_t max) {
  if (x < min) x = min;
  return (int8_t)(x > max ? max : x);
}

/* Replace this function. */
static void my_kernel(const assay_add_n_params* p, const assay_tensor* x, size_t tensors,
                      int8_t* y) {
  for (size_t i = 0; i < x->count; ++i) {
    int32_t sum = 0;
    for (size_t k = 0; k < tensors; ++k) sum += ((const int8_t*)x[k].data)[i] + p->input_offset;
    y[i] = clamp(rescale(sum * (1 << 19), p->multiplier, p->shift) + p->output_offset, INT8_MIN,
                 INT8_MAX);
  }
}

static assay_status run(assay_call* call) {
  const assay_add_n_params params = assay_add_n_prepared(call);
  my_kernel(&params, call->inputs, call->input_count, call->outputs[0].data);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.add_n", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
