/* A convolution with each of the bugs that its arguments name. */
#include <assay/host.h>
#include <assay/tfl_conv_2d.h>
#include <stdlib.h>
#include <string.h>

static bool odd_padding, strided_row, groups_without_bias, short_index, product_ties, shift_ties,
    weights_by_address, first_offset, null_bias, short_sizes;

static int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int32_t right = shift < 0 ? -shift : 0;
  const int64_t product = (int64_t)x * (INT64_C(1) << (shift + right)) * multiplier;
  const int64_t high = (product + (1 << 30) - (product_ties && product < 0)) >> 31;
  const int64_t half = ((int64_t)1 << right) >> 1;
  if (high >= 0 || shift_ties) return (int32_t)((high + half) >> right);
  return (int32_t)-((half - high) >> right);
}

static int32_t left_padding(const assay_conv_2d_params* p) {
  const int32_t total = (p->output_dims.w - 1) * p->stride_w +
                        (p->filter_dims.w - 1) * p->dilation_w + 1 - p->input_dims.w;
  if (odd_padding && total > 0) return (total + 1) / 2;
  return p->padding_w + (strided_row && p->input_dims.h == 1 && p->stride_w > 1);
}

static int8_t element(const assay_conv_2d_params* p, const int8_t* x, const int8_t* w, int32_t i,
                      int32_t j, int32_t c) {
  const assay_dims in = p->input_dims;
  const assay_dims filter = p->filter_dims;
  const int32_t group = c / (filter.n / (in.c / filter.c));
  const int32_t left = left_padding(p);
  int64_t sum = p->bias ? p->bias[c] : 1000 * group * groups_without_bias;
  for (int32_t u = 0; u < filter.h; ++u) {
    for (int32_t v = 0; v < filter.w; ++v) {
      const int32_t row = i * p->stride_h - p->padding_h + u * p->dilation_h;
      const int32_t column = j * p->stride_w - left + v * p->dilation_w;
      if (row < 0 || row >= in.h || column < 0 || column >= in.w) continue;
      const int32_t at = (row * in.w + column) * in.c + group * filter.c;
      const int32_t tap = ((c * filter.h + u) * filter.w + v) * filter.c;
      for (int32_t k = 0; k < filter.c; ++k)
        sum += (int64_t)(x[short_index ? (at + k) % 65536 : at + k] + p->input_offset) * w[tap + k];
    }
  }
  const int64_t y =
      (int64_t)rescale((int32_t)sum, p->multipliers[c], p->shifts[c]) + p->output_offset;
  if (y < p->activation_min) return (int8_t)p->activation_min;
  return (int8_t)(y > p->activation_max ? p->activation_max : y);
}

/* The copy is renewed only when the weights lie elsewhere, or have another size. */
static const int8_t* kept_weights(const assay_tensor* w) {
  static int8_t copy[1 << 16];
  static const void* address;
  static size_t count;
  if (w->count > sizeof copy) return w->data;
  if (w->data != address || w->count != count) memcpy(copy, w->data, w->count);
  address = w->data;
  count = w->count;
  return copy;
}

static int32_t offset_of_the_first_call(int32_t offset) {
  static bool is_set;
  static int32_t first;
  if (!is_set) first = offset;
  is_set = true;
  return first;
}

static assay_status run(assay_call* call) {
  assay_conv_2d_params p = assay_conv_2d_prepared(call);
  if (!p.multipliers) return ASSAY_OK;
  if (first_offset) p.input_offset = offset_of_the_first_call(p.input_offset);
  const int8_t* x = call->inputs[0].data;
  const int8_t* w = weights_by_address ? kept_weights(&call->inputs[1]) : call->inputs[1].data;
  int8_t* y = call->outputs[0].data;
  const bool has_groups = p.filter_dims.c != p.input_dims.c;
  if (null_bias && has_groups && !p.bias) abort();
  if (short_sizes && (has_groups || p.filter_dims.h * p.filter_dims.w > 1)) {
    p.input_dims.h = (uint16_t)p.input_dims.h;
    p.input_dims.w = (uint16_t)p.input_dims.w;
  }
  const assay_dims in = p.input_dims;
  for (int32_t image = 0; image < in.n; ++image, x += (ptrdiff_t)in.h * in.w * in.c) {
    for (int32_t i = 0; i < p.output_dims.h; ++i) {
      for (int32_t j = 0; j < p.output_dims.w; ++j) {
        for (int32_t c = 0; c < p.output_dims.c; ++c) *y++ = element(&p, x, w, i, j, c);
      }
    }
  }
  return ASSAY_OK;
}

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    odd_padding |= strcmp(argv[i], "odd-padding") == 0;
    strided_row |= strcmp(argv[i], "strided-row") == 0;
    groups_without_bias |= strcmp(argv[i], "groups-without-bias") == 0;
    short_index |= strcmp(argv[i], "short-index") == 0;
    product_ties |= strcmp(argv[i], "product-ties") == 0;
    shift_ties |= strcmp(argv[i], "shift-ties") == 0;
    weights_by_address |= strcmp(argv[i], "weights-by-address") == 0;
    null_bias |= strcmp(argv[i], "null-bias") == 0;
    short_sizes |= strcmp(argv[i], "short-sizes") == 0;
    first_offset |= strcmp(argv[i], "first-offset") == 0;
  }
  static const assay_op op = {.name = "tfl.conv_2d", .run = run, .types = "i8", .prepared = true};
  static const assay_backend backend = {.name = "slipping conv", .ops = &op, .op_count = 1};
  return assay_serve_stdio(&backend);
}
