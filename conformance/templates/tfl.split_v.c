#include <assay/tfl_split_v.h>

/* Replace this function. */
static void my_kernel(const assay_split_v_params* p, const assay_tensor* x, const assay_tensor* y,
                      size_t outputs) {
  /* A row has the same indices before the axis. Each output takes a part of it. */
  size_t rows = x->count > 0;
  for (int32_t axis = 0; axis < p->axis; ++axis) rows *= (size_t)x->shape[axis];
  const uint8_t* source = x->data;
  for (size_t row = 0; row < rows; ++row) {
    for (size_t k = 0; k < outputs; ++k) {
      const size_t length = assay_data_size(&y[k]) / rows;
      for (size_t i = 0; i < length; ++i) ((uint8_t*)y[k].data)[row * length + i] = *source++;
    }
  }
}

static assay_status run(assay_call* call) {
  const assay_split_v_params params = assay_split_v_prepared(call);
  my_kernel(&params, &call->inputs[0], call->outputs, call->output_count);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.split_v", .run = run, .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
