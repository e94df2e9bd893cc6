#include <assay/tfl_arg_max.h>

/* Replace this function. */
static void my_kernel(const assay_arg_max_params* p, const assay_tensor* x, int32_t* y,
                      size_t count) {
  const size_t terms = (size_t)x->shape[p->axis];
  size_t pitch = 1;
  for (size_t axis = (size_t)p->axis + 1; axis < x->rank; ++axis) pitch *= (size_t)x->shape[axis];
  for (size_t i = 0; i < count; ++i) {
    const int8_t* first = (const int8_t*)x->data + i / pitch * terms * pitch + i % pitch;
    size_t best = 0;
    for (size_t k = 1; k < terms; ++k) {
      if (first[k * pitch] > first[best * pitch]) best = k;
    }
    y[i] = (int32_t)best;
  }
}

static assay_status run(assay_call* call) {
  const assay_arg_max_params params = assay_arg_max_prepared(call);
  my_kernel(&params, &call->inputs[0], call->outputs[0].data, call->outputs[0].count);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.arg_max", .run = run, .types = "i8", .limits = "wide_result=0", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
