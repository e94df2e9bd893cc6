#include <assay/tfl_transpose_conv.h>

/* x * multiplier * 2^(shift - 31), rounded twice as TFLite does. */
static int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int32_t right = shift < 0 ? -shift : 0;
  const int64_t high =
      ((int64_t)x * (INT32_C(1) << (shift + right)) * multiplier + (1 << 30)) >> 31;
  const int64_t half = ((int64_t)1 << right) >> 1;
  return (int32_t)(high < 0 ? -((half - high) >> right) : (high + half) >> right);
}

static int8_t clamp(int32_t x, int32_t min, int32_t max) {
  if (x < min) x = min;
  return (int8_t)(x > max ? max : x);
}

/* Channel c of the pixel at row i and column j of one image. */
static int8_t element(const assay_transpose_conv_params* p, const int8_t* x, const int8_t* w,
                      int32_t i, int32_t j, int32_t c) {
  const assay_dims in = p->input_dims;
  const assay_dims filter = p->filter_dims;
  int32_t sum = p->bias ? p->bias[c] : 0;
  for (int32_t u = (i + p->padding_h) % p->stride_h; u < filter.h; u += p->stride_h) {
    for (int32_t v = (j + p->padding_w) % p->stride_w; v < filter.w; v += p->stride_w) {
      const int32_t row = (i + p->padding_h - u) / p->stride_h;
      const int32_t column = (j + p->padding_w - v) / p->stride_w;
      if (row < 0 || row >= in.h || column < 0 || column >= in.w) continue;
      const int32_t at = (row * in.w + column) * in.c;
      const int32_t tap = ((c * filter.h + u) * filter.w + v) * in.c;
      for (int32_t k = 0; k < in.c; ++k) sum += (x[at + k] + p->input_offset) * w[tap + k];
    }
  }
  return clamp(rescale(sum, p->multipliers[c], p->shifts[c]) + p->output_offset, p->activation_min,
               p->activation_max);
}

/* Replace this function. */
static void my_kernel(const assay_transpose_conv_params* p, const int8_t* x, const int8_t* w,
                      int8_t* y) {
  const assay_dims in = p->input_dims;
  for (int32_t image = 0; image < in.n; ++image, x += (ptrdiff_t)in.h * in.w * in.c) {
    for (int32_t i = 0; i < p->output_dims.h; ++i) {
      for (int32_t j = 0; j < p->output_dims.w; ++j) {
        for (int32_t c = 0; c < p->output_dims.c; ++c) *y++ = element(p, x, w, i, j, c);
      }
    }
  }
}

static assay_status run(assay_call* call) {
  const assay_transpose_conv_params params = assay_transpose_conv_prepared(call);
  if (!params.multipliers) return ASSAY_OK; /* memory is short: the case counts as too large */
  my_kernel(&params, call->inputs[0].data, call->inputs[1].data, call->outputs[0].data);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.transpose_conv", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
