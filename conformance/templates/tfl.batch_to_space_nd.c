#include <assay/tfl_batch_to_space_nd.h>

static void copy(const assay_tensor* y, size_t to, const assay_tensor* x, size_t from,
                 size_t count) {
  const size_t size = x->element_size;
  for (size_t i = 0; i < count * size; ++i)
    ((uint8_t*)y->data)[to * size + i] = ((const uint8_t*)x->data)[from * size + i];
}

/* Replace this function. */
static void my_kernel(const assay_batch_to_space_nd_params* p, const assay_tensor* x,
                      const assay_tensor* y) {
  const int32_t width = y->rank == 4 ? y->shape[2] : 1;
  const int32_t columns = x->rank == 4 ? x->shape[2] : 1;
  const size_t channels = (size_t)x->shape[x->rank - 1];
  for (size_t at = 0; at < x->count; at += channels) {
    const int32_t pixel = (int32_t)(at / channels);
    const int32_t image = pixel / columns / x->shape[1];
    const int32_t place = image / y->shape[0];
    const int32_t row = pixel / columns % x->shape[1] * p->block_h + place / p->block_w - p->top;
    const int32_t column = pixel % columns * p->block_w + place % p->block_w - p->left;
    const bool inside = row >= 0 && row < y->shape[1] && column >= 0 && column < width;
    const size_t whole =
        inside ? (size_t)((image % y->shape[0] * y->shape[1] + row) * width + column) * channels
               : 0;
    if (inside) copy(y, whole, x, at, channels);
  }
}

static assay_status run(assay_call* call) {
  const assay_batch_to_space_nd_params params = assay_batch_to_space_nd_prepared(call);
  my_kernel(&params, &call->inputs[0], &call->outputs[0]);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.batch_to_space_nd", .run = run, .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
