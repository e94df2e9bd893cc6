#include <assay/tfl_padv2.h>

/* The element of the input that element i of the output comes from, or -1 if none. */
static ptrdiff_t source_of(const assay_padv2_params* p, const int32_t* shape, size_t i) {
  ptrdiff_t source = 0;
  ptrdiff_t pitch = 1;
  for (int axis = (uint8_t)p->starts_count; axis-- > 0; pitch *= shape[axis]) {
    const size_t length = (size_t)p->lengths[axis];
    const int64_t position = p->starts[axis] + (int64_t)(i % length) * p->strides[axis];
    if (position < 0 || position >= shape[axis]) return -1;
    source += pitch * (ptrdiff_t)position;
    i /= length;
  }
  return source;
}

/* Replace this function. */
static void my_kernel(const assay_padv2_params* p, const int32_t* shape, const int8_t* x, int8_t* y,
                      size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const ptrdiff_t source = source_of(p, shape, i);
    const bool inside = source >= 0;
    y[i] = (int8_t)(inside ? x[source] : p->pad_value);
  }
}

static assay_status run(assay_call* call) {
  const assay_padv2_params params = assay_padv2_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].shape, call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.padv2", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
