#include <assay/kit.h>

/* Replace this function. */
static void my_kernel(const uint8_t* x, uint8_t* y, size_t count) {
  for (size_t i = 0; i < count; ++i) y[i] = (uint8_t)(x[i] == 0);
}

static assay_status run(assay_call* call) {
  const assay_tensor* y = &call->outputs[0];
  my_kernel(call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.logical_not", .run = run, .types = "i1", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
