#include <assay/tfl_space_to_depth.h>

static void copy(const assay_tensor* y, size_t to, const assay_tensor* x, size_t from,
                 size_t count) {
  const size_t size = x->element_size;
  for (size_t i = 0; i < count * size; ++i)
    ((uint8_t*)y->data)[to * size + i] = ((const uint8_t*)x->data)[from * size + i];
}

/* Replace this function. */
static void my_kernel(const assay_space_to_depth_params* p, const assay_tensor* x,
                      const assay_tensor* y) {
  const size_t n = (size_t)p->block_size;
  const size_t width = (size_t)x->shape[2];
  const size_t channels = (size_t)x->shape[3];
  for (size_t flat = 0; flat < x->count; flat += channels) {
    /* The rows of all images are counted as one. */
    const size_t row = flat / channels / width;
    const size_t column = flat / channels % width;
    const size_t deep =
        ((row / n * (width / n) + column / n) * n * n + row % n * n + column % n) * channels;
    copy(y, deep, x, flat, channels);
  }
}

static assay_status run(assay_call* call) {
  const assay_space_to_depth_params params = assay_space_to_depth_prepared(call);
  my_kernel(&params, &call->inputs[0], &call->outputs[0]);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.space_to_depth", .run = run, .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
