#include <assay/tfl_arg_max.h>

/* Where the i-th index lies in x, counting only the axes that are folded, or only the others. */
static size_t offset_of(const assay_arg_max_params* p, const int32_t* shape, int32_t folded,
                        size_t i) {
  size_t offset = 0;
  for (size_t axis = (uint8_t)p->folded_count, pitch = 1; axis-- > 0;
       pitch *= (size_t)shape[axis]) {
    if (p->folded[axis] != folded) continue;
    offset += i % (size_t)shape[axis] * pitch;
    i /= (size_t)shape[axis];
  }
  return offset;
}

/* Replace this function. */
static void my_kernel(const assay_arg_max_params* p, const int32_t* shape, size_t terms,
                      const int8_t* x, int32_t* y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const size_t start = offset_of(p, shape, 0, i);
    int32_t greatest = -128;
    for (size_t k = 0; k < terms; ++k) {
      const size_t at = start + offset_of(p, shape, 1, k);
      if (x[at] > greatest) greatest = x[at];
    }
    int32_t total = -2147483647;
    for (size_t k = 0; k < terms; ++k) {
      const size_t at = start + offset_of(p, shape, 1, k);
      const int32_t term = x[at] == greatest ? -(int32_t)k : -2147483647;
      if (term > total) total = term;
    }
    /* first is the position of the first term with that value */
    const int32_t first = -total;
    y[i] = first;
  }
}

static assay_status run(assay_call* call) {
  const assay_arg_max_params params = assay_arg_max_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].shape, y->count == 0 ? 0 : call->inputs[0].count / y->count,
            call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.arg_max", .run = run, .types = "i8", .limits = "wide_result=0", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
