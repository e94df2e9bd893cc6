#include <assay/tfl_gather.h>

static void copy(const assay_tensor* y, size_t to, const assay_tensor* x, size_t from,
                 size_t count) {
  const size_t size = x->element_size;
  for (size_t i = 0; i < count * size; ++i)
    ((uint8_t*)y->data)[to * size + i] = ((const uint8_t*)x->data)[from * size + i];
}

static size_t product(const assay_tensor* x, int32_t first, int32_t end) {
  size_t count = 1;
  for (int32_t axis = first; axis < end; ++axis) count *= (size_t)x->shape[axis];
  return count;
}

/* Replace this function. */
static void my_kernel(const assay_gather_params* p, const assay_tensor* x,
                      const assay_tensor* indices, const assay_tensor* y) {
  if (y->count == 0) return;
  const size_t batches = product(x, 0, p->batch_dims);
  const size_t rows = product(x, 0, p->axis);
  const size_t slice = product(x, p->axis + 1, (int32_t)x->rank);
  const size_t count = indices->count / batches;
  for (size_t row = 0; row < rows; ++row) {
    for (size_t k = 0; k < count; ++k) {
      const size_t at = row / (rows / batches) * count + k;
      const int64_t index = indices->element_size == sizeof(int64_t)
                                ? ((const int64_t*)indices->data)[at]
                                : ((const int32_t*)indices->data)[at];
      copy(y, (row * count + k) * slice, x,
           (row * (size_t)x->shape[p->axis] + (size_t)index) * slice, slice);
    }
  }
}

static assay_status run(assay_call* call) {
  const assay_gather_params params = assay_gather_prepared(call);
  my_kernel(&params, &call->inputs[0], &call->inputs[1], &call->outputs[0]);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.gather", .run = run, .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
