/* The convolution's dispatch by shape, and its direct paths. */
#include "conv.h"

#include <string.h>

#include "bugs.h"
#include "kernels.h"

enum { stem_line_bytes = 1024 };

static bool is_full_width(const conv_params* p) {
  const assay_dims filter = p->filter_dims;
  const ptrdiff_t bottom = (ptrdiff_t)(p->output_dims.h - 1) * p->stride_h + filter.h;
  return filter.w == p->input_dims.w && filter.w > 1 && p->output_dims.w == 1 &&
         p->dilation_h == 1 && p->dilation_w == 1 && p->padding_h == 0 && p->padding_w == 0 &&
         bottom <= p->input_dims.h && pixel_at(filter, 1, 0, 0) >= 16;
}

/* Each window is one run of the input. */
static void conv_full_width(const conv_params* p, const int8_t* x, const int8_t* w, int8_t* y) {
  const ptrdiff_t depth = pixel_at(p->filter_dims, 1, 0, 0);
  const ptrdiff_t stride = BUG(conv_full_width_stride_axis) ? p->stride_w : p->stride_h;
  for (ptrdiff_t n = 0; n < p->output_dims.n; ++n) {
    for (ptrdiff_t i = 0; i < p->output_dims.h; ++i) {
      const int8_t* window = x + pixel_at(p->input_dims, n, i * stride, 0);
      for (ptrdiff_t c = 0; c < p->output_dims.c; ++c)
        *y++ = conv_output(p, dot(window, p->input_offset, w + c * depth, depth), c);
    }
  }
}

/* One row, whose taps are checked only in the borders. */
static void conv_temporal(const conv_params* p, const int8_t* x, const int8_t* w, int8_t* y) {
  const assay_dims in = p->input_dims;
  const assay_dims out = p->output_dims;
  const ptrdiff_t taps = p->filter_dims.w;
  const ptrdiff_t padding = BUG(conv_temporal_padding_i8) ? (int8_t)p->padding_w : p->padding_w;
  const ptrdiff_t left_border = divide_up(p->padding_w, p->stride_w);
  for (ptrdiff_t pixel = 0; pixel < (ptrdiff_t)out.n * out.w; ++pixel) {
    const int8_t* row = x + pixel_at(in, pixel / out.w, 0, 0);
    const ptrdiff_t j = pixel % out.w;
    const ptrdiff_t left = j * p->stride_w - padding;
    const bool overhangs = BUG(conv_temporal_symmetric_edge)
                               ? j >= out.w - left_border
                               : left + (taps - 1) * p->dilation_w >= in.w;
    const bool is_border = left < 0 || overhangs;
    for (ptrdiff_t c = 0; c < out.c; ++c) {
      int64_t sum = 0;
      for (ptrdiff_t v = 0; v < taps; ++v) {
        const ptrdiff_t at = left + v * p->dilation_w;
        if (is_border && !is_inside(in, 0, at)) continue;
        sum += dot(row + at * in.c, p->input_offset, w + (c * taps + v) * in.c, in.c);
      }
      *y++ = conv_output(p, sum, c);
    }
  }
}

static bool is_stem(const conv_params* p) {
  const ptrdiff_t pixel_bytes = BUG(conv_stem_line_limit_in_pixels) ? 1 : 3;
  return p->input_dims.c == 3 && p->filter_dims.h == 3 && p->filter_dims.w == 3 &&
         p->stride_h == 2 && p->stride_w == 2 && p->dilation_h == 1 && p->dilation_w == 1 &&
         p->output_dims.c % 8 == 0 && (p->input_dims.w + 2) * pixel_bytes <= stem_line_bytes;
}

static void stage_line(const conv_params* p, const int8_t* x, ptrdiff_t n, ptrdiff_t row,
                       int8_t* line) {
  const assay_dims in = p->input_dims;
  const int fill = BUG(conv_stem_bottom_row_zero) && row >= in.h ? 0 : -p->input_offset;
  memset(line, fill, (size_t)(in.w + 2) * 3);
  if (is_inside(in, row, 0))
    memcpy(line + (ptrdiff_t)p->padding_w * 3, x + pixel_at(in, n, row, 0), (size_t)in.w * 3);
}

/* The first layer of an image model, from three padded lines. */
static void conv_stem(assay_call* call, const conv_params* p, const int8_t* x, const int8_t* w,
                      int8_t* y) {
  const assay_dims out = p->output_dims;
  int8_t* lines = assay_scratch(call, (size_t)3 * stem_line_bytes, 1);
  if (!lines) return;
  for (ptrdiff_t row = 0; row < (ptrdiff_t)out.n * out.h; ++row) {
    for (ptrdiff_t u = 0; u < 3; ++u)
      stage_line(p, x, row / out.h, row % out.h * 2 - p->padding_h + u,
                 lines + u * stem_line_bytes);
    for (ptrdiff_t j = 0; j < out.w; ++j) {
      for (ptrdiff_t c = 0; c < out.c; ++c) {
        int64_t sum = 0;
        for (ptrdiff_t u = 0; u < 3; ++u)
          sum += dot(lines + u * stem_line_bytes + j * 6, p->input_offset, w + c * 27 + u * 9, 9);
        *y++ = conv_output(p, sum, c);
      }
    }
  }
}

static int64_t window_sum(const conv_params* p, const int8_t* x, const int8_t* w, ptrdiff_t pixel) {
  const assay_dims filter = p->filter_dims;
  const ptrdiff_t top = pixel / p->output_dims.w * p->stride_h - p->padding_h;
  const ptrdiff_t left = pixel % p->output_dims.w * p->stride_w - p->padding_w;
  int64_t sum = 0;
  for (ptrdiff_t u = 0; u < filter.h; ++u) {
    for (ptrdiff_t v = 0; v < filter.w; ++v, w += filter.c) {
      const ptrdiff_t i = top + u * p->dilation_h;
      const ptrdiff_t j = left + v * p->dilation_w;
      if (is_inside(p->input_dims, i, j))
        sum += dot(x + pixel_at(p->input_dims, 0, i, j), p->input_offset, w, filter.c);
    }
  }
  return sum;
}

static void conv_grouped(const conv_params* p, const int8_t* x, const int8_t* w, int8_t* y) {
  const assay_dims out = p->output_dims;
  const ptrdiff_t group_size = out.c / (p->input_dims.c / p->filter_dims.c);
  const ptrdiff_t blocked = group_size / 4 * 4;
  const ptrdiff_t pixels = (ptrdiff_t)out.h * out.w;
  for (ptrdiff_t pixel = 0; pixel < out.n * pixels; ++pixel) {
    const int8_t* image = x + pixel_at(p->input_dims, pixel / pixels, 0, 0);
    for (ptrdiff_t c = 0; c < out.c; ++c) {
      const int64_t sum = window_sum(p, image + c / group_size * p->filter_dims.c,
                                     w + pixel_at(p->filter_dims, c, 0, 0), pixel % pixels);
      const bool is_leftover = blocked > 0 && c % group_size >= blocked;
      const ptrdiff_t k = BUG(conv_grouped_tail_multiplier) && is_leftover ? c % group_size : c;
      *y++ = ACTIVATE(p, rescale(sum + bias_at(p->bias, c), p->multipliers[k], p->shifts[k]));
    }
  }
}

assay_status run_conv(assay_call* call) {
  const conv_params p = assay_conv_2d_prepared(call);
  if (!p.multipliers || call->outputs[0].count == 0) return ASSAY_OK;
  const int8_t* x = call->inputs[0].data;
  const int8_t* w = call->inputs[1].data;
  int8_t* y = call->outputs[0].data;
  const assay_dims in = p.input_dims;
  const bool is_1x1 = p.filter_dims.h == 1 && p.filter_dims.w == 1;
  if (p.filter_dims.c != in.c)
    conv_grouped(&p, x, w, y);
  else if (is_1x1 && p.stride_h == 1 && p.stride_w == 1 && in.c % 4 == 0)
    conv_pointwise(call, &p, x, w, y);
  else if (is_1x1 && in.c % 8 == 0)
    conv_strided_pointwise(&p, x, w, y);
  else if (is_full_width(&p))
    conv_full_width(&p, x, w, y);
  else if (!is_1x1 && in.h == 1 && p.filter_dims.h == 1 && in.c % 4 == 0)
    conv_temporal(&p, x, w, y);
  else if (is_stem(&p))
    conv_stem(call, &p, x, w, y);
  else
    conv_im2col(call, &p, x, w, y);
  return ASSAY_OK;
}
