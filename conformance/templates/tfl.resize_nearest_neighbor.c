#include <assay/tfl_resize_nearest_neighbor.h>

/* The row, or column, of x for row `at` of the result. */
static size_t nearest(const assay_resize_nearest_neighbor_params* p, int32_t at, int32_t from,
                      int32_t to) {
  const int32_t ends = p->align_corners && to > 1;
  const float scale = (float)(from - ends) / (float)(to - ends);
  const float position = ((float)at + (p->half_pixel_centers ? 0.5F : 0.0F)) * scale;
  int32_t whole = (int32_t)position;
  if (p->align_corners && position - (float)whole >= 0.5F) ++whole;
  return (size_t)(whole < from ? whole : from - 1);
}

/* Replace this function. */
static void my_kernel(const assay_resize_nearest_neighbor_params* p, const assay_tensor* x,
                      const assay_tensor* y) {
  const size_t pixel = (size_t)x->shape[3] * x->element_size;
  uint8_t* target = y->data;
  for (size_t image = 0; y->count > 0 && image < (size_t)y->shape[0]; ++image) {
    for (int32_t i = 0; i < y->shape[1]; ++i) {
      const size_t row = image * (size_t)x->shape[1] + nearest(p, i, x->shape[1], y->shape[1]);
      for (int32_t j = 0; j < y->shape[2]; ++j) {
        const size_t source = row * (size_t)x->shape[2] + nearest(p, j, x->shape[2], y->shape[2]);
        for (size_t byte = 0; byte < pixel; ++byte)
          *target++ = ((const uint8_t*)x->data)[source * pixel + byte];
      }
    }
  }
}

static assay_status run(assay_call* call) {
  const assay_resize_nearest_neighbor_params params = assay_resize_nearest_neighbor_prepared(call);
  my_kernel(&params, &call->inputs[0], &call->outputs[0]);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.resize_nearest_neighbor", .run = run, .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
