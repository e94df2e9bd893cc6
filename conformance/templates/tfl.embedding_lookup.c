#include <assay/kit.h>

/* Replace this function. */
static void my_kernel(const int32_t* ids, size_t count, const uint8_t* table, uint8_t* y,
                      size_t bytes) {
  for (size_t k = 0; k < count; ++k) {
    const size_t row = bytes / count;
    for (size_t i = 0; i < row; ++i) y[k * row + i] = table[(size_t)ids[k] * row + i];
  }
}

static assay_status run(assay_call* call) {
  const assay_tensor* y = &call->outputs[0];
  my_kernel(call->inputs[0].data, call->inputs[0].count, call->inputs[1].data, y->data,
            assay_data_size(y));
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.embedding_lookup", .run = run, .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
