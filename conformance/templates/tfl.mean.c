#include <assay/tfl_mean.h>

/* x * multiplier * 2^(shift - 31), rounded twice as TFLite does. */
static int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int32_t right = shift < 0 ? -shift : 0;
  const int64_t high =
      ((int64_t)x * (INT32_C(1) << (shift + right)) * multiplier + (1 << 30)) >> 31;
  const int64_t half = ((int64_t)1 << right) >> 1;
  return (int32_t)(high < 0 ? -((half - high) >> right) : (high + half) >> right);
}

/* Where the i-th index lies in x, counting only the axes that are folded, or only the others. */
static size_t offset_of(const assay_mean_params* p, const int32_t* shape, int32_t folded,
                        size_t i) {
  size_t offset = 0;
  for (size_t axis = (uint8_t)p->folded_count, pitch = 1; axis-- > 0;
       pitch *= (size_t)shape[axis]) {
    if (p->folded[axis] != folded) continue;
    offset += i % (size_t)shape[axis] * pitch;
    i /= (size_t)shape[axis];
  }
  return offset;
}

/* Replace this function. */
static void my_kernel(const assay_mean_params* p, const assay_tensor* x, int8_t* y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const int8_t* first = (const int8_t*)x->data + offset_of(p, x->shape, 0, i);
    int32_t sum = 0;
    for (size_t k = 0; k < x->count / count; ++k)
      sum += first[offset_of(p, x->shape, 1, k)] + p->input_offset;
    int32_t level = rescale(sum, p->multiplier, p->shift) + p->output_offset;
    if (level < INT8_MIN) level = INT8_MIN;
    y[i] = (int8_t)(level > INT8_MAX ? INT8_MAX : level);
  }
}

static assay_status run(assay_call* call) {
  const assay_mean_params params = assay_mean_prepared(call);
  my_kernel(&params, &call->inputs[0], call->outputs[0].data, call->outputs[0].count);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.mean", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
