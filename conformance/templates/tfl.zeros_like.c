#include <assay/tfl_zeros_like.h>

/* Replace this function. */
static void my_kernel(const assay_zeros_like_params* p, int8_t* y, size_t count) {
  for (size_t i = 0; i < count; ++i) y[i] = (int8_t)p->output_offset;
}

static assay_status run(assay_call* call) {
  const assay_zeros_like_params params = assay_zeros_like_prepared(call);
  my_kernel(&params, call->outputs[0].data, call->outputs[0].count);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.zeros_like", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
