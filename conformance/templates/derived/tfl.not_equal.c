#include <assay/tfl_not_equal.h>

/* Replace this function. */
static void my_kernel(const assay_not_equal_params* p, const int8_t* a, const int8_t* b, uint8_t* y,
                      size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const int64_t u = (a[i] + p->input1_offset) * p->input1_weight;
    const int64_t v = (b[i] + p->input2_offset) * p->input2_weight;
    const int32_t same = u == v;
    y[i] = (uint8_t)(same == 0);
  }
}

static assay_status run(assay_call* call) {
  const assay_not_equal_params params = assay_not_equal_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].data, call->inputs[1].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.not_equal", .run = run, .types = "i8", .limits = "broadcast=0", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
