#include <assay/kit.h>

static void copy(const assay_tensor* y, size_t to, const assay_tensor* x, size_t from,
                 size_t count) {
  const size_t size = x->element_size;
  for (size_t i = 0; i < count * size; ++i)
    ((uint8_t*)y->data)[to * size + i] = ((const uint8_t*)x->data)[from * size + i];
}

/* The element of x that broadcasting pairs with element i of y. */
static size_t paired(const assay_tensor* x, const assay_tensor* y, size_t i) {
  size_t source = 0;
  for (size_t back = 1, pitch = 1; back <= x->rank; ++back) {
    const size_t extent = (size_t)x->shape[x->rank - back];
    source += i % (size_t)y->shape[y->rank - back] % extent * pitch;
    i /= (size_t)y->shape[y->rank - back];
    pitch *= extent;
  }
  return source;
}

/* Replace this function. */
static void my_kernel(const assay_tensor* condition, const assay_tensor* a, const assay_tensor* b,
                      const assay_tensor* y) {
  for (size_t i = 0; i < y->count; ++i) {
    const assay_tensor* x = ((const uint8_t*)condition->data)[paired(condition, y, i)] ? a : b;
    copy(y, i, x, paired(x, y, i), 1);
  }
}

static assay_status run(assay_call* call) {
  my_kernel(&call->inputs[0], &call->inputs[1], &call->inputs[2], &call->outputs[0]);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.select_v2", .run = run, .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
