#include <assay/tfl_dequantize.h>

/* Replace this function. */
static void my_kernel(const assay_dequantize_params* p, const int8_t* x, float* y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const int32_t steps = x[i] + p->input_offset;
    y[i] = p->input_scale * (float)steps;
  }
}

static assay_status run(assay_call* call) {
  const assay_dequantize_params params = assay_dequantize_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.dequantize", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
