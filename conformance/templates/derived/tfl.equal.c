#include <assay/tfl_equal.h>

/* x * multiplier * 2^(shift - 31), rounded twice as TFLite does. The shift is not positive. */
static int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int64_t high = ((int64_t)x * multiplier + (1 << 30)) >> 31;
  const int64_t half = ((int64_t)1 << -shift) >> 1;
  return (int32_t)(high < 0 ? -((half - high) >> -shift) : (high + half) >> -shift);
}

/* Replace this function. */
static void my_kernel(const assay_equal_params* p, const int8_t* a, const int8_t* b, uint8_t* y,
                      size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const int32_t u = rescale((a[i] + p->input1_offset) * (1 << p->left_shift),
                              p->input1_multiplier, p->input1_shift);
    const int32_t v = rescale((b[i] + p->input2_offset) * (1 << p->left_shift),
                              p->input2_multiplier, p->input2_shift);
    y[i] = (uint8_t)(u == v);
  }
}

static assay_status run(assay_call* call) {
  const assay_equal_params params = assay_equal_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].data, call->inputs[1].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.equal", .run = run, .types = "i8", .limits = "broadcast=0", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
