#include <assay/tfl_average_pool_2d.h>

/* x / divisor, to the nearest integer, with ties away from zero. */
static int64_t divide_ties_away(int64_t x, int64_t divisor) {
  const int64_t rest = x % divisor;
  return x / divisor + (rest >= divisor - divisor / 2) - (-rest >= divisor - divisor / 2);
}

static int32_t clamp(int32_t x, int32_t min, int32_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

static int64_t clamp64(int64_t x, int64_t min, int64_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

/* Channel c of the pixel at row i and column j of one image. */
static int8_t element(const assay_average_pool_2d_params* p, const int8_t* x, int32_t i, int32_t j,
                      int32_t c) {
  const assay_dims in = p->input_dims;
  const int32_t top = i * p->stride_h - p->padding_h;
  const int32_t left = j * p->stride_w - p->padding_w;
  int32_t count = 0;
  int64_t sum = 0;
  for (int32_t row = top < 0 ? 0 : top; row < top + p->filter_h && row < in.h; ++row) {
    for (int32_t column = left < 0 ? 0 : left; column < left + p->filter_w && column < in.w;
         ++column) {
      const int32_t at = (row * in.w + column) * in.c + c;
      ++count;
      sum += x[at];
    }
  }
  const int64_t unclamped = divide_ties_away(sum, clamp(count, 1, 0x8000000));
  return (int8_t)clamp64(unclamped, p->activation_min, p->activation_max);
}

/* Replace this function. */
static void my_kernel(const assay_average_pool_2d_params* p, const int8_t* x, int8_t* y) {
  const assay_dims in = p->input_dims;
  for (int32_t image = 0; image < in.n; ++image, x += (ptrdiff_t)in.h * in.w * in.c) {
    for (int32_t i = 0; i < p->output_dims.h; ++i) {
      for (int32_t j = 0; j < p->output_dims.w; ++j) {
        for (int32_t c = 0; c < p->output_dims.c; ++c) *y++ = element(p, x, i, j, c);
      }
    }
  }
}

static assay_status run(assay_call* call) {
  const assay_average_pool_2d_params params = assay_average_pool_2d_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].data, y->data);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.average_pool_2d",
                               .run = run,
                               .types = "i8",
                               .limits = "wide_window<=1",
                               .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
