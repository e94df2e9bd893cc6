#include <assay/tfl_dynamic_update_slice.h>

static void copy(const assay_tensor* y, size_t to, const assay_tensor* x, size_t from,
                 size_t count) {
  const size_t size = x->element_size;
  for (size_t i = 0; i < count * size; ++i)
    ((uint8_t*)y->data)[to * size + i] = ((const uint8_t*)x->data)[from * size + i];
}

/* Replace this function. */
static void my_kernel(const assay_dynamic_update_slice_params* p, const assay_tensor* x,
                      const assay_tensor* update, const assay_tensor* y) {
  copy(y, 0, x, 0, x->count);
  for (size_t i = 0; i < update->count; ++i) {
    size_t target = 0;
    for (size_t axis = x->rank, rest = i, pitch = 1; axis-- > 0; pitch *= (size_t)x->shape[axis]) {
      target += ((size_t)p->corner[axis] + rest % (size_t)update->shape[axis]) * pitch;
      rest /= (size_t)update->shape[axis];
    }
    copy(y, target, update, i, 1);
  }
}

static assay_status run(assay_call* call) {
  const assay_dynamic_update_slice_params params = assay_dynamic_update_slice_prepared(call);
  my_kernel(&params, &call->inputs[0], &call->inputs[1], &call->outputs[0]);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.dynamic_update_slice", .run = run, .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
