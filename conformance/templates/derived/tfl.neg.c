#include <assay/kit.h>

/* Replace this function. */
static void my_kernel(const float* x, float* y, size_t count) {
  for (size_t i = 0; i < count; ++i) y[i] = x[i] * -1.0F;
}

static assay_status run(assay_call* call) {
  const assay_tensor* y = &call->outputs[0];
  my_kernel(call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.neg", .run = run, .types = "f32", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
