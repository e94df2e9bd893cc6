#include <assay/tfl_gather_nd.h>

/* Replace this function. */
static void my_kernel(const assay_gather_nd_params* p, const assay_tensor* x,
                      const int32_t* indices, uint8_t* y, size_t bytes) {
  size_t slice = x->element_size;
  for (size_t axis = (size_t)p->depth; axis < x->rank; ++axis) slice *= (size_t)x->shape[axis];
  for (size_t done = 0; done < bytes;) {
    size_t which = 0;
    for (int32_t axis = 0; axis < p->depth; ++axis)
      which = which * (size_t)x->shape[axis] + (size_t)*indices++;
    for (size_t i = 0; i < slice; ++i) y[done++] = ((const uint8_t*)x->data)[which * slice + i];
  }
}

static assay_status run(assay_call* call) {
  const assay_gather_nd_params params = assay_gather_nd_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, &call->inputs[0], call->inputs[1].data, y->data, assay_data_size(y));
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.gather_nd", .run = run, .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
