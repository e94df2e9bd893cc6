#include <assay/tfl_mean.h>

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
static void my_kernel(const assay_mean_params* p, const int32_t* shape, size_t terms,
                      const int8_t* x, int8_t* y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const size_t start = offset_of(p, shape, 0, i);
    int64_t A = 0;
    for (size_t k = 0; k < terms; ++k) {
      const size_t at = start + offset_of(p, shape, 1, k);
      A += x[at] + p->input_offset;
    }
    const int32_t rescaled = rescale((int32_t)A, p->multiplier, p->shift);
    const int32_t unclamped = rescaled + p->output_offset;
    y[i] = (int8_t)clamp(unclamped, -128, 127);
  }
}

static assay_status run(assay_call* call) {
  const assay_mean_params params = assay_mean_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].shape, y->count == 0 ? 0 : call->inputs[0].count / y->count,
            call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.mean", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
