#include <assay/tfl_l2_pool_2d.h>

/* Without a math library. Newton's steps fall until they reach the root. */
static float square_root(float x) {
  const float zero = 0;
  if (x < 0) return x * zero / zero; /* NaN */
  if (!(x > 0) || x * 0.5F == x) return x;
  double root = x > 1 ? x : 1;
  for (double next; (next = (root + x / root) / 2) < root;) root = next;
  return (float)root;
}

/* NaN passes through. */
static float clamp_float(float x, float min, float max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

/* Channel c of the pixel at row i and column j of one image. */
static float element(const assay_l2_pool_2d_params* p, const float* x, int32_t i, int32_t j,
                     int32_t c) {
  const assay_dims in = p->input_dims;
  const int32_t top = i * p->stride_h - p->padding_h;
  const int32_t left = j * p->stride_w - p->padding_w;
  int32_t count = 0;
  float sum = 0;
  for (int32_t row = top < 0 ? 0 : top; row < top + p->filter_h && row < in.h; ++row) {
    for (int32_t column = left < 0 ? 0 : left; column < left + p->filter_w && column < in.w;
         ++column) {
      const int32_t at = (row * in.w + column) * in.c + c;
      ++count;
      sum += x[at] * x[at];
    }
  }
  const float unclamped = square_root(sum / (float)count);
  return clamp_float(unclamped, p->activation_min, p->activation_max);
}

/* Replace this function. */
static void my_kernel(const assay_l2_pool_2d_params* p, const float* x, float* y) {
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
  const assay_l2_pool_2d_params params = assay_l2_pool_2d_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].data, y->data);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.l2_pool_2d",
                               .run = run,
                               .types = "f32",
                               .limits = "wide_window<=1",
                               .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
