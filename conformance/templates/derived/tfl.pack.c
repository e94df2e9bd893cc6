#include <assay/tfl_pack.h>

/* Replace this function. */
static void my_kernel(const assay_pack_params* p, const assay_tensor* x, size_t tensors, uint8_t* y,
                      size_t bytes) {
  /* A row has the same indices before the axis. Each tensor gives it a part. */
  size_t rows = 1;
  for (int32_t axis = 0; axis < p->axis; ++axis) rows *= (size_t)x[0].shape[axis];
  for (size_t row = 0, done = 0; done < bytes; ++row) {
    for (size_t k = 0; k < tensors; ++k) {
      const size_t length = assay_data_size(&x[k]) / rows;
      const uint8_t* part = (const uint8_t*)x[k].data + row * length;
      for (size_t i = 0; i < length; ++i) y[done++] = part[i];
    }
  }
}

static assay_status run(assay_call* call) {
  const assay_pack_params params = assay_pack_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs, call->input_count, y->data, assay_data_size(y));
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.pack", .run = run, .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
