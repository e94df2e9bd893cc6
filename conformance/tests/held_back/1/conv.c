#include <string.h>

#include "arithmetic.h"
#include "bugs.h"
#include "folded_bias.h"
#include "kernels.h"

enum { BLOCK = 4, DEPTH_SLICE = 512, STEM_TILE = 64 };

typedef struct conv_layer {
  const assay_conv_2d_params* p;
  const int8_t* weights;
  const uint32_t* sums;
  int8_t* patch;
  int32_t patch_size;
  int32_t groups;
} conv_layer;

static int8_t finish(const assay_conv_2d_params* p, uint32_t sum, int32_t multiplier,
                     int32_t shift) {
  return clamp8(rescale((int32_t)sum, multiplier, shift) + p->output_offset, p->activation_min,
                p->activation_max);
}

static uint32_t sliced_dot(const conv_layer* l, const int8_t* pixel, int32_t c) {
  const int32_t depth = l->patch_size;
  uint32_t sum = l->sums[c];
  for (int32_t k = 0; k < depth; k += DEPTH_SLICE) {
    if (bug(conv_pointwise_bias_per_slice) && k > 0) sum += l->sums[c];
    sum += dot(pixel + k, l->weights + at(c, depth, k), min32(DEPTH_SLICE, depth - k));
  }
  return sum;
}

static void pointwise_pixel(const conv_layer* l, const int8_t* pixel, int8_t* y, bool is_leftover) {
  const assay_conv_2d_params* p = l->p;
  const int32_t blocked = p->output_dims.c / BLOCK * BLOCK;
  const bool shares_shift = bug(conv_pointwise_corner_shift) && is_leftover;
  for (int32_t c = 0; c < p->output_dims.c; ++c) {
    const int32_t shift = p->shifts[shares_shift ? min32(c, blocked) : c];
    y[c] = finish(p, sliced_dot(l, pixel, c), p->multipliers[c], shift);
  }
}

static void pointwise(const conv_layer* l, const int8_t* x, int8_t* y) {
  const assay_dims out = l->p->output_dims;
  int32_t pixels = out.n * out.h * out.w;
  if (bug(conv_pointwise_pixels_u16)) pixels = (uint16_t)pixels;
  const int32_t blocked = pixels / BLOCK * BLOCK;
  for (int32_t i = 0; i < pixels; ++i)
    pointwise_pixel(l, x + at(i, l->patch_size, 0), y + at(i, out.c, 0), i >= blocked);
}

static void pointwise_strided(const conv_layer* l, const int8_t* x, int8_t* y) {
  const assay_conv_2d_params* p = l->p;
  const assay_dims in = p->input_dims;
  const assay_dims out = p->output_dims;
  const int32_t image_rows = bug(conv_pointwise_strided_batch) ? out.h * p->stride_h : in.h;
  for (int32_t n = 0; n < out.n; ++n) {
    for (int32_t i = 0; i < out.h; ++i) {
      const int8_t* row = x + at(n * image_rows + i * p->stride_h, in.w, 0) * in.c;
      for (int32_t j = 0; j < out.w; ++j, y += out.c)
        pointwise_pixel(l, row + at(j, p->stride_w, 0) * in.c, y, false);
    }
  }
}

/* Multiplies a patch by the filters of one group. */
static void multiply_patch(const conv_layer* l, const int8_t* patch, int32_t group, int8_t* y) {
  const assay_conv_2d_params* p = l->p;
  const int32_t filters = p->output_dims.c / l->groups;
  const int32_t first = group * filters;
  const int8_t* w = l->weights + at(first, l->patch_size, 0);
  for (int32_t f = 0; f < filters; f += BLOCK) {
    const int32_t lanes = min32(BLOCK, filters - f);
    const int32_t c = first + f;
    const bool is_full = lanes == BLOCK;
    const int32_t* multipliers =
        p->multipliers + (bug(conv_group_block_multiplier) && is_full ? f : c);
    const bool right_only = bug(conv_block_left_shift_first_lane) && is_full && p->shifts[c] <= 0;
    int32_t offset = f * l->patch_size;
    if (bug(conv_filter_offset_u16) && is_full) offset = (uint16_t)offset;
    for (int32_t lane = 0; lane < lanes; ++lane) {
      const int8_t* filter = w + at(lane, l->patch_size, offset);
      const uint32_t sum = l->sums[c + lane] + dot(patch, filter, l->patch_size);
      const int32_t shift = p->shifts[c + lane];
      y[c + lane] = finish(p, sum, multipliers[lane], right_only ? min32(shift, 0) : shift);
    }
  }
}

/* Fills the patch tap by tap, with the zero point for padding. */
static void gather_taps(const conv_layer* l, const int8_t* x, int32_t top, int32_t left) {
  const assay_conv_2d_params* p = l->p;
  const assay_dims in = p->input_dims;
  const size_t depth = (size_t)p->filter_dims.c;
  int8_t* patch = l->patch;
  for (int32_t u = 0; u < p->filter_dims.h; ++u) {
    const int32_t row = top + u * p->dilation_h;
    for (int32_t v = 0; v < p->filter_dims.w; ++v, patch += depth) {
      const int32_t column = left + v * p->dilation_w;
      if (row < 0 || row >= in.h || column < 0 || column >= in.w)
        memset(patch, -p->input_offset, depth);
      else
        memcpy(patch, x + at(row, in.w, column) * in.c, depth);
    }
  }
}

/* As gather_taps, but an interior window is copied a row at a time. */
static void gather_window(const conv_layer* l, const int8_t* x, int32_t top, int32_t left) {
  const assay_conv_2d_params* p = l->p;
  const assay_dims in = p->input_dims;
  const assay_dims filter = p->filter_dims;
  const int32_t reach =
      (filter.h - 1) * (bug(conv_interior_ignores_dilation_h) ? 1 : p->dilation_h);
  const bool is_interior = top >= 0 && left >= 0 && top + reach < in.h && left + filter.w <= in.w;
  if (!is_interior || l->groups > 1 || p->dilation_w > 1 || in.c < 8) {
    gather_taps(l, x, top, left);
    return;
  }
  const int32_t run = filter.w * in.c;
  for (int32_t u = 0; u < filter.h; ++u)
    memcpy(l->patch + at(u, run, 0), x + at(top + u * p->dilation_h, in.w, left) * in.c,
           (size_t)run);
}

static void line_image(const conv_layer* l, const int8_t* x, int8_t* y) {
  const assay_conv_2d_params* p = l->p;
  const assay_dims out = p->output_dims;
  const int32_t first_interior = (p->padding_w + p->stride_w - 1) / p->stride_w;
  const int32_t room = p->input_dims.w + p->padding_w - p->filter_dims.w;
  int32_t interior_end = room < 0 ? 0 : room / p->stride_w + 1;
  if (bug(conv_line_symmetric_edges)) interior_end = out.w - first_interior;
  for (int32_t j = 0; j < out.w; ++j, y += out.c) {
    const int32_t left = j * p->stride_w - p->padding_w;
    const bool is_interior = j >= first_interior && j < interior_end;
    if (!is_interior) gather_taps(l, x, 0, left);
    multiply_patch(l, is_interior ? x + at(left, p->input_dims.c, 0) : l->patch, 0, y);
  }
}

static void stem_pixel(const conv_layer* l, const int8_t* x, int32_t top, int32_t left, int8_t* y) {
  const assay_conv_2d_params* p = l->p;
  gather_taps(l, x, top, left);
  const int32_t rows_above_bottom = p->input_dims.h - top;
  if (bug(conv_stem_bottom_pad_zero) && rows_above_bottom < p->filter_dims.h) {
    const int32_t filled = rows_above_bottom * p->filter_dims.w * 3;
    memset(l->patch + filled, 0, (size_t)(l->patch_size - filled));
  }
  multiply_patch(l, l->patch, 0, y);
}

static void stem_image(const conv_layer* l, const int8_t* x, int8_t* y) {
  const assay_conv_2d_params* p = l->p;
  const assay_dims out = p->output_dims;
  for (int32_t tile = 0; tile < out.w; tile += STEM_TILE) {
    const int32_t origin = bug(conv_stem_tile_ignores_stride) ? tile : tile * p->stride_w;
    for (int32_t i = 0; i < out.h; ++i) {
      for (int32_t j = 0; j < min32(STEM_TILE, out.w - tile); ++j)
        stem_pixel(l, x, i * p->stride_h - p->padding_h, origin + j * p->stride_w - p->padding_w,
                   y + at(i, out.w, tile + j) * out.c);
    }
  }
}

/* For an input zero point of -128, which makes the inputs unsigned bytes. */
static void multiply_unsigned_patch(const conv_layer* l, int8_t* y) {
  const assay_conv_2d_params* p = l->p;
  const bool saturates = bug(conv_unsigned_pair_saturates);
  const int8_t* w = l->weights;
  for (int32_t c = 0; c < p->output_dims.c; ++c, w += l->patch_size) {
    uint32_t sum = p->bias ? (uint32_t)p->bias[c] : 0;
    for (int32_t k = 0; k < l->patch_size; k += 2) {
      const int32_t pair = (l->patch[k] + 128) * w[k] + (l->patch[k + 1] + 128) * w[k + 1];
      sum += (uint32_t)(saturates ? max32(INT16_MIN, min32(pair, INT16_MAX)) : pair);
    }
    y[c] = finish(p, sum, p->multipliers[c], p->shifts[c]);
  }
}

static void im2col_pixel(const conv_layer* l, const int8_t* x, int32_t pixel, int8_t* y) {
  const assay_conv_2d_params* p = l->p;
  const assay_dims filter = p->filter_dims;
  const int32_t top = pixel / p->output_dims.w * p->stride_h - p->padding_h;
  const int32_t left = pixel % p->output_dims.w * p->stride_w - p->padding_w;
  const bool is_unsigned = l->groups == 1 && filter.h == 3 && filter.w == 3 && filter.c % 16 == 0 &&
                           p->input_offset == 128;
  y += at(pixel, p->output_dims.c, 0);
  for (int32_t group = 0; group < l->groups; ++group) {
    gather_window(l, x + at(group, filter.c, 0), top, left);
    if (is_unsigned)
      multiply_unsigned_patch(l, y);
    else
      multiply_patch(l, l->patch, group, y);
  }
}

static void im2col_image(const conv_layer* l, const int8_t* x, int8_t* y) {
  const int32_t pixels = l->p->output_dims.h * l->p->output_dims.w;
  int32_t pixel = 0;
  for (; pixel + 2 <= pixels; pixel += 2) {
    im2col_pixel(l, x, pixel, y);
    im2col_pixel(l, x, pixel + 1, y);
  }
  if (pixel == pixels) return;
  assay_conv_2d_params params = *l->p;
  conv_layer leftover = *l;
  leftover.p = &params;
  if (bug(conv_odd_pixel_skips_activation) && pixel > 0) {
    params.activation_min = INT8_MIN;
    params.activation_max = INT8_MAX;
  }
  im2col_pixel(&leftover, x, pixel, y);
}

typedef void image_kernel(const conv_layer* l, const int8_t* x, int8_t* y);

static image_kernel* choose_image_kernel(const conv_layer* l) {
  const assay_conv_2d_params* p = l->p;
  const assay_dims in = p->input_dims;
  const assay_dims filter = p->filter_dims;
  if (l->groups > 1) return im2col_image;
  const int32_t dilation = bug(conv_line_checks_wrong_dilation) ? p->dilation_h : p->dilation_w;
  if (in.h == 1 && filter.h == 1 && in.c % 4 == 0 && dilation == 1) return line_image;
  if (in.c == 3 && filter.h >= 3 && filter.w >= 3 && filter.n % 8 == 0 && p->dilation_h == 1 &&
      p->dilation_w == 1)
    return stem_image;
  return im2col_image;
}

void conv_s8(const assay_conv_2d_params* p, const int8_t* x, const int8_t* w, int8_t* y,
             uint32_t* sums, int8_t* patch) {
  const assay_dims in = p->input_dims;
  const assay_dims out = p->output_dims;
  const assay_dims filter = p->filter_dims;
  const int32_t patch_size = filter.h * filter.w * filter.c;
  const fold_request fold = {FOLD_FOR_CONV, w, p->bias, out.c, patch_size, p->input_offset, 0};
  fold_bias(&fold, sums);
  conv_layer layer = {p, w, sums, NULL, patch_size, in.c / filter.c};
  layer.patch = patch;
  if (layer.groups == 1 && filter.h == 1 && filter.w == 1) {
    (p->stride_h == 1 && p->stride_w == 1 ? pointwise : pointwise_strided)(&layer, x, y);
    return;
  }
  image_kernel* kernel = choose_image_kernel(&layer);
  for (int32_t n = 0; n < in.n; ++n)
    kernel(&layer, x + at(n, in.h, 0) * in.w * in.c, y + at(n, out.h, 0) * out.w * out.c);
}
