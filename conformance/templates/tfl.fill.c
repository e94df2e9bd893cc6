#include <assay/kit.h>

/* Replace this function. */
static void my_kernel(const uint8_t* value, size_t size, uint8_t* y, size_t count) {
  for (size_t i = 0; i < count * size; ++i) y[i] = value[i % size];
}

static assay_status run(assay_call* call) {
  const assay_tensor* y = &call->outputs[0];
  my_kernel(call->inputs[1].data, y->element_size, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.fill", .run = run, .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
