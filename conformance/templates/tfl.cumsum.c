#include <assay/tfl_cumsum.h>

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
static void my_kernel(const assay_cumsum_params* p, const assay_tensor* x, int8_t* y) {
  const size_t length = (size_t)x->shape[p->axis];
  size_t pitch = 1;
  for (size_t axis = (size_t)p->axis + 1; axis < x->rank; ++axis) pitch *= (size_t)x->shape[axis];
  for (size_t line = 0; line * length < x->count && length > 0; ++line) {
    int32_t sum = 0;
    for (size_t k = 0; k < length; ++k) {
      const size_t at =
          (line / pitch * length + (p->reverse ? length - 1 - k : k)) * pitch + line % pitch;
      const int32_t before = sum;
      sum += ((const int8_t*)x->data)[at] + p->input_offset;
      const int32_t steps =
          rescale((p->exclusive ? before : sum) * (1 << 19), p->multiplier, p->shift);
      y[at] = clamp(steps + p->output_offset, INT8_MIN, INT8_MAX);
    }
  }
}

static assay_status run(assay_call* call) {
  const assay_cumsum_params params = assay_cumsum_prepared(call);
  my_kernel(&params, &call->inputs[0], call->outputs[0].data);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.cumsum", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
