#include <assay/kit.h>

/* Replace this function. */
static void my_kernel(const int8_t* a, const int8_t* b, int8_t* y, size_t count) {
  for (size_t i = 0; i < count; ++i) y[i] = (int8_t)(b[i] < a[i] ? b[i] : a[i]);
}

static assay_status run(assay_call* call) {
  const assay_tensor* y = &call->outputs[0];
  my_kernel(call->inputs[0].data, call->inputs[1].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.minimum", .run = run, .types = "i8", .limits = "broadcast=0", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
