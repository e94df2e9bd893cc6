#include <assay/tfl_mirror_pad.h>

static void copy(const assay_tensor* y, size_t to, const assay_tensor* x, size_t from,
                 size_t count) {
  const size_t size = x->element_size;
  for (size_t i = 0; i < count * size; ++i)
    ((uint8_t*)y->data)[to * size + i] = ((const uint8_t*)x->data)[from * size + i];
}

/* Replace this function. */
static void my_kernel(const assay_mirror_pad_params* p, const assay_tensor* x,
                      const assay_tensor* y) {
  for (size_t i = 0; i < y->count; ++i) {
    size_t source = 0;
    for (size_t axis = x->rank, rest = i, pitch = 1; axis-- > 0; pitch *= (size_t)x->shape[axis]) {
      int32_t at = (int32_t)(rest % (size_t)y->shape[axis]) - p->before[axis];
      if (at < 0) at = p->skipped_edge - 1 - at;
      if (at >= x->shape[axis]) at = 2 * x->shape[axis] - 1 - p->skipped_edge - at;
      source += (size_t)at * pitch;
      rest /= (size_t)y->shape[axis];
    }
    copy(y, i, x, source, 1);
  }
}

static assay_status run(assay_call* call) {
  const assay_mirror_pad_params params = assay_mirror_pad_prepared(call);
  my_kernel(&params, &call->inputs[0], &call->outputs[0]);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.mirror_pad", .run = run, .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
