#include <assay/kit.h>

/* Replace this function. */
static void my_kernel(const assay_tensor* x, const assay_tensor* y) {
  for (size_t axis = 0; axis < x->rank; ++axis) {
    if (y->element_size == sizeof(int64_t)) {
      ((int64_t*)y->data)[axis] = x->shape[axis];
    } else {
      ((int32_t*)y->data)[axis] = x->shape[axis];
    }
  }
}

static assay_status run(assay_call* call) {
  my_kernel(&call->inputs[0], &call->outputs[0]);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.shape", .run = run, .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
