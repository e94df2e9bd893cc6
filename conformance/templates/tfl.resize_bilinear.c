#include <assay/tfl_resize_bilinear.h>

/* The two rows, or columns, of x around one of the result, and the weight of the second in 1024ths.
 */
typedef struct taps {
  size_t before;
  size_t after;
  int32_t weight;
} taps;

static taps taps_for(const assay_resize_bilinear_params* p, int32_t at, int32_t from, int32_t to) {
  const int32_t ends = p->align_corners && to > 1;
  const int32_t scale = (1024 * (from - ends) + (to - ends) / 2) / (to - ends);
  int32_t position = at * scale + (p->half_pixel_centers ? scale / 2 - 512 : 0);
  if (position < 0) position = 0;
  if (position > 1024 * (from - 1)) position = 1024 * (from - 1);
  return (taps){(size_t)position / 1024, ((size_t)position + 1023) / 1024, position % 1024};
}

static int32_t blend(int32_t before, int32_t after, int32_t weight) {
  return before * (1024 - weight) + after * weight;
}

/* Replace this function. */
static void my_kernel(const assay_resize_bilinear_params* p, const int32_t* from, const int8_t* x,
                      const int32_t* to, int8_t* y) {
  const size_t channels = (size_t)from[3];
  const size_t pitch = (size_t)from[2] * channels;
  for (int32_t image = 0; image < to[0]; ++image, x += (size_t)from[1] * pitch) {
    for (int32_t i = 0; i < to[1]; ++i) {
      const taps rows = taps_for(p, i, from[1], to[1]);
      for (int32_t j = 0; j < to[2]; ++j) {
        const taps columns = taps_for(p, j, from[2], to[2]);
        const int8_t* left = x + columns.before * channels;
        const int8_t* right = x + columns.after * channels;
        for (size_t c = 0; c < channels; ++c) {
          const size_t top = rows.before * pitch + c;
          const size_t bottom = rows.after * pitch + c;
          const int32_t sum =
              blend(blend(left[top], right[top], columns.weight),
                    blend(left[bottom], right[bottom], columns.weight), rows.weight);
          *y++ = (int8_t)((sum + (sum > 0 ? 1 << 19 : -(1 << 19))) / (1 << 20));
        }
      }
    }
  }
}

static assay_status run(assay_call* call) {
  const assay_resize_bilinear_params params = assay_resize_bilinear_prepared(call);
  const assay_tensor* x = &call->inputs[0];
  const assay_tensor* y = &call->outputs[0];
  if (y->count > 0) my_kernel(&params, x->shape, x->data, y->shape, y->data);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.resize_bilinear",
                               .run = run,
                               .types = "i8",
                               .limits = "overshoot<=1",
                               .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
