#include <assay/tfl_space_to_batch_nd.h>

/* Replace this function. */
static void my_kernel(const assay_space_to_batch_nd_params* p, const assay_tensor* x,
                      const assay_tensor* y) {
  const int32_t width = x->rank == 4 ? x->shape[2] : 1;
  const int32_t columns = y->rank == 4 ? y->shape[2] : 1;
  const size_t channels = (size_t)x->shape[x->rank - 1];
  for (size_t at = 0; at < y->count; at += channels) {
    const int32_t pixel = (int32_t)(at / channels);
    const int32_t image = pixel / columns / y->shape[1];
    const int32_t place = image / x->shape[0];
    const int32_t row = pixel / columns % y->shape[1] * p->block_h + place / p->block_w - p->top;
    const int32_t column = pixel % columns * p->block_w + place % p->block_w - p->left;
    const bool inside = row >= 0 && row < x->shape[1] && column >= 0 && column < width;
    const size_t whole =
        inside ? (size_t)((image % x->shape[0] * x->shape[1] + row) * width + column) * channels
               : 0;
    for (size_t c = 0; c < channels; ++c)
      ((int8_t*)y->data)[at + c] =
          (int8_t)(inside ? ((const int8_t*)x->data)[whole + c] : p->output_offset);
  }
}

static assay_status run(assay_call* call) {
  const assay_space_to_batch_nd_params params = assay_space_to_batch_nd_prepared(call);
  my_kernel(&params, &call->inputs[0], &call->outputs[0]);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.space_to_batch_nd", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
