#include <assay/tfl_conv_2d.h>

/* x * multiplier * 2^(shift - 31), rounded twice as TFLite does. */
static int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int32_t right = shift < 0 ? -shift : 0;
  const int64_t high =
      ((int64_t)x * (INT32_C(1) << (shift + right)) * multiplier + (1 << 30)) >> 31;
  const int64_t half = ((int64_t)1 << right) >> 1;
  return (int32_t)(high < 0 ? -((half - high) >> right) : (high + half) >> right);
}

static int32_t clamp(int32_t x, int32_t min, int32_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

/* Channel c of the pixel at row i and column j of one image. */
static int8_t element(const assay_conv_2d_params* p, const int8_t* x, const int8_t* w, int32_t i,
                      int32_t j, int32_t c) {
  const assay_dims in = p->input_dims;
  const assay_dims filter = p->filter_dims;
  const int32_t group = c / (filter.n / (in.c / filter.c));
  int64_t sum = 0;
  for (int32_t u = 0; u < filter.h; ++u) {
    for (int32_t v = 0; v < filter.w; ++v) {
      const int32_t row = i * p->stride_h - p->padding_h + u * p->dilation_h;
      const int32_t column = j * p->stride_w - p->padding_w + v * p->dilation_w;
      if (row < 0 || row >= in.h || column < 0 || column >= in.w) continue;
      const int32_t at = (row * in.w + column) * in.c + group * filter.c;
      const int32_t tap = ((c * filter.h + u) * filter.w + v) * filter.c;
      for (int32_t k = 0; k < filter.c; ++k) {
        const int32_t product = (x[at + k] + p->input_offset) * w[tap + k];
        sum += product;
      }
    }
  }
  const int32_t A = (int32_t)(sum + (p->bias ? p->bias[c] : 0));
  const int32_t rescaled = rescale(A, p->multipliers[c], p->shifts[c]);
  const int32_t unclamped = rescaled + p->output_offset;
  return (int8_t)clamp(unclamped, p->activation_min, p->activation_max);
}

/* Replace this function. */
static void my_kernel(const assay_conv_2d_params* p, const int8_t* x, const int8_t* w, int8_t* y) {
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
  const assay_conv_2d_params params = assay_conv_2d_prepared(call);
  if (!params.multipliers) return ASSAY_OK; /* memory is short: the case counts as too large */
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].data, call->inputs[1].data, y->data);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.conv_2d", .run = run, .types = "i8", .limits = "wide_window<=1", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
