/* The general convolution, which gathers windows into columns, two at a time. */
#include <string.h>

#include "bugs.h"
#include "conv.h"

static void gather(const conv_params* p, const int8_t* image, ptrdiff_t pixel, int8_t* column) {
  const assay_dims in = p->input_dims;
  const assay_dims filter = p->filter_dims;
  const ptrdiff_t top = pixel / p->output_dims.w * p->stride_h - p->padding_h;
  const ptrdiff_t left = pixel % p->output_dims.w * p->stride_w - p->padding_w;
  const ptrdiff_t right = left + (ptrdiff_t)(filter.w - 1) * p->dilation_w;
  const int32_t dilation = BUG(conv_im2col_row_copy_dilation) ? p->dilation_h : p->dilation_w;
  const bool is_one_run = dilation == 1 && in.c >= 8 && left >= 0 && right < in.w;
  const ptrdiff_t taps_a_run = is_one_run ? filter.w : 1;
  const size_t run = (size_t)(taps_a_run * in.c);
  for (ptrdiff_t u = 0; u < filter.h; ++u) {
    for (ptrdiff_t v = 0; v < filter.w; v += taps_a_run, column += run) {
      const ptrdiff_t i = top + u * p->dilation_h;
      const ptrdiff_t j = left + v * p->dilation_w;
      if (is_inside(in, i, j))
        memcpy(column, image + pixel_at(in, 0, i, j), run);
      else
        memset(column, -p->input_offset, run);
    }
  }
}

/* With an offset of 128 the inputs are unsigned bytes, which multiply in pairs. */
static int64_t unsigned_dot(const int8_t* x, const int8_t* w, ptrdiff_t count) {
  const bool saturates = BUG(conv_im2col_unsigned_pairs_saturate);
  int64_t sum = 0;
  for (ptrdiff_t i = 0; i < count; i += 2) {
    const int32_t pair = (x[i] + 128) * w[i] + (x[i + 1] + 128) * w[i + 1];
    sum += saturates ? clamp(pair, INT16_MIN, INT16_MAX) : pair;
  }
  return sum;
}

static void multiply(const conv_params* p, const int8_t* columns, ptrdiff_t count, ptrdiff_t depth,
                     const int8_t* w, int8_t* y) {
  const bool is_unsigned = p->input_offset == 128 && p->input_dims.c % 32 == 0;
  for (ptrdiff_t c = 0; c < p->output_dims.c; ++c) {
    const int8_t* filter =
        w + (BUG(conv_im2col_filter_offset_u16) ? (uint16_t)(c * depth) : c * depth);
    for (ptrdiff_t k = 0; k < count; ++k) {
      const int8_t* column = columns + k * depth;
      const int64_t sum = is_unsigned ? unsigned_dot(column, filter, depth)
                                      : dot(column, p->input_offset, filter, depth);
      y[k * p->output_dims.c + c] = conv_output(p, sum, c);
    }
  }
}

void conv_im2col(assay_call* call, const conv_params* p, const int8_t* x, const int8_t* w,
                 int8_t* y) {
  const assay_dims out = p->output_dims;
  const ptrdiff_t depth = pixel_at(p->filter_dims, 1, 0, 0);
  const ptrdiff_t pixels = (ptrdiff_t)out.h * out.w;
  int8_t* columns = assay_scratch(call, (size_t)(2 * depth), 1);
  if (!columns) return;
  for (ptrdiff_t n = 0; n < out.n; ++n) {
    const int8_t* image = x + pixel_at(p->input_dims, n, 0, 0);
    ptrdiff_t pixel = 0;
    for (; pixel + 2 <= pixels; pixel += 2) {
      gather(p, image, pixel, columns);
      gather(p, image, pixel + 1, columns + depth);
      multiply(p, columns, 2, depth, w, y + pixel_at(out, n, 0, pixel));
    }
    if (pixel == pixels) continue;
    gather(p, BUG(conv_im2col_odd_pixel_first_image) && pixel > 0 ? x : image, pixel, columns);
    multiply(p, columns, 1, depth, w, y + pixel_at(out, n, 0, pixel));
  }
}
