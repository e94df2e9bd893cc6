/* CONV_2D. The input offset is folded into the bias, so padding holds the zero point. */
#include <assay/tfl_conv_2d.h>
#include <string.h>

#include "arithmetic.h"
#include "bugs.h"
#include "kernels.h"

enum { panel_bytes = 32768, slice_depth = 2048, cached_channels = 1024, worth_caching = 1024 };

typedef struct conv {
  const assay_conv_2d_params* p;
  assay_dims in, filter, out;
  idx depth;
  const int8_t* w;
  uint32_t* sums;
  int8_t* patch;
} conv;

static bool is_pointwise(const conv* l) {
  return l->filter.h == 1 && l->filter.w == 1 && l->filter.c == l->in.c;
}

static void fold_offset(const conv* l) {
  for (idx c = 0; c < l->out.c; ++c) {
    uint32_t sum = sum_of(l->w + c * l->depth, l->depth);
    if (BUG(conv_weight_sum_int16) && is_pointwise(l)) sum = (uint32_t)(int16_t)sum;
    l->sums[c] = sum * (uint32_t)l->p->input_offset;
  }
}

static void fold_offset_through_cache(const conv* l) {
  static struct {
    uint64_t weights;
    idx channels, depth;
    int32_t offset;
    bool pointwise;
    uint32_t sums[cached_channels];
  } cache;
  const uint64_t weights = fingerprint(l->w, l->out.c * l->depth);
  const size_t bytes = (size_t)l->out.c * sizeof *l->sums;
  if (cache.weights == weights && cache.channels == l->out.c && cache.depth == l->depth &&
      cache.pointwise == is_pointwise(l) &&
      (BUG(conv_sums_cache_offset) || cache.offset == l->p->input_offset)) {
    memcpy(l->sums, cache.sums, bytes);
    return;
  }
  fold_offset(l);
  cache.weights = weights;
  cache.channels = l->out.c;
  cache.depth = l->depth;
  cache.offset = l->p->input_offset;
  cache.pointwise = is_pointwise(l);
  memcpy(cache.sums, l->sums, bytes);
}

static int8_t finish(const conv* l, uint32_t sum, idx c) {
  return REQUANTIZE(l->p, sum, l->p->multipliers[c], l->p->shifts[c]);
}

/* All channels of one pixel: four at a time, and then the leftovers. */
static int8_t* multiply_patch(const conv* l, const int8_t* patch, int8_t* y) {
  idx c = 0;
  for (; c + 4 <= l->out.c; c += 4) {
    uint32_t sums[4] = {0};
    for (idx at = 0; at < l->depth; at += slice_depth) {
      const idx count = least(slice_depth, l->depth - at);
      for (idx k = 0; k < 4; ++k) {
        if (at == 0 || BUG(conv_depth_slice_sums)) sums[k] += l->sums[c + k];
        sums[k] += dot(patch + at, l->w + (c + k) * l->depth + at, count);
      }
    }
    for (idx k = 0; k < 4; ++k) *y++ = finish(l, sums[k], c + k);
  }
  for (; c < l->out.c; ++c) {
    const idx at = BUG(conv_leftover_filter_uint16) ? (uint16_t)(c * l->depth) : c * l->depth;
    *y++ = finish(l, l->sums[c] + dot(patch, l->w + at, l->depth), c);
  }
  return y;
}

static void multiply_panel(const conv* l, const int8_t* x, idx pixels, idx first, idx count,
                           int8_t* y) {
  const int32_t* shifts = l->p->shifts + (BUG(conv_panel_shifts) ? 0 : first);
  const idx blocked_pixels = pixels & ~(idx)3;
  for (idx i = 0; i < pixels; ++i, x += l->depth, y += l->out.c) {
    for (idx k = 0; k < count; ++k) {
      const idx c = first + k;
      const bool is_corner = pixels > 4 && i >= blocked_pixels && k >= (count & ~(idx)1);
      int32_t shift = shifts[k];
      if (BUG(conv_corner_left_shift) && is_corner && shift > 0) shift = 0;
      const uint32_t sum = l->sums[c] + dot(x, l->w + c * l->depth, l->depth);
      y[c] = REQUANTIZE(l->p, sum, l->p->multipliers[c], shift);
    }
  }
}

static void pointwise(const conv* l, const int8_t* x, int8_t* y) {
  idx pixels = (idx)l->in.n * l->in.h * l->in.w;
  if (BUG(conv_pixel_count_uint16)) pixels = (uint16_t)pixels;
  const idx panel = greatest(2, (panel_bytes / l->depth) & ~(idx)1);
  for (idx c = 0; c < l->out.c; c += panel)
    multiply_panel(l, x, pixels, c, least(panel, l->out.c - c), y);
}

static void strided_pointwise(const conv* l, const int8_t* x, int8_t* y) {
  idx row = 0;
  for (idx image = 0; image < l->in.n; ++image) {
    if (!BUG(conv_pointwise_batch_step)) row = image * l->in.h;
    for (idx i = 0; i < l->out.h; ++i, row += l->p->stride_h) {
      for (idx j = 0; j < l->out.w; ++j)
        y = multiply_patch(l, x + (row * l->in.w + j * l->p->stride_w) * l->in.c, y);
    }
  }
}

static void gather_row(const conv* l, const int8_t* row, idx left, bool checked, int8_t* patch) {
  for (idx v = 0; v < l->filter.w; ++v, patch += l->filter.c) {
    const idx column = left + v * l->p->dilation_w;
    if (checked && (column < 0 || column >= l->in.w))
      memset(patch, -l->p->input_offset, (size_t)l->filter.c);
    else
      memcpy(patch, row + column * l->in.c, (size_t)l->filter.c);
  }
}

static void gather_patch(const conv* l, const int8_t* x, idx i, idx j) {
  const assay_conv_2d_params* p = l->p;
  const idx left = j * p->stride_w - p->padding_w;
  const idx length = (idx)l->filter.w * l->filter.c;
  const bool is_inside = left >= 0 && left + (idx)(l->filter.w - 1) * p->dilation_w < l->in.w;
  const int32_t dilation = BUG(conv_im2col_row_copy) ? p->dilation_h : p->dilation_w;
  for (idx u = 0; u < l->filter.h; ++u) {
    const idx row = i * p->stride_h - p->padding_h + u * p->dilation_h;
    int8_t* patch = l->patch + u * length;
    if (row < 0 || row >= l->in.h)
      memset(patch, -p->input_offset, (size_t)length);
    else if (is_inside && dilation == 1 && l->filter.c == l->in.c)
      memcpy(patch, x + (row * l->in.w + left) * l->in.c, (size_t)length);
    else
      gather_row(l, x + row * l->in.w * l->in.c, left, true, patch);
  }
}

static void im2col(const conv* l, const int8_t* x, int8_t* y) {
  for (idx i = 0; i < l->out.h; ++i) {
    for (idx j = 0; j < l->out.w; ++j) {
      gather_patch(l, x, i, j);
      y = multiply_patch(l, l->patch, y);
    }
  }
}

static void grouped(const conv* l, const int8_t* x, int8_t* y) {
  const idx groups = l->in.c / l->filter.c;
  const idx width = l->out.c / groups;
  const idx blocked = width > 4 ? width & ~(idx)3 : width;
  for (idx pixel = 0; pixel < (idx)l->out.h * l->out.w; ++pixel) {
    for (idx group = 0; group < groups; ++group) {
      gather_patch(l, x + group * l->filter.c, pixel / l->out.w, pixel % l->out.w);
      for (idx k = 0; k < width; ++k) {
        const idx c = group * width + k;
        const uint32_t start = l->sums[BUG(conv_group_leftover_bias) && k >= blocked ? k : c];
        *y++ = finish(l, start + dot(l->patch, l->w + c * l->depth, l->depth), c);
      }
    }
  }
}

/* One row: only the outputs at its two ends check for padding. */
static void line(const conv* l, const int8_t* x, int8_t* y) {
  const assay_conv_2d_params* p = l->p;
  const idx dilation = BUG(conv_line_undilated_edge) ? 1 : p->dilation_w;
  const idx room = l->in.w + p->padding_w - (l->filter.w - 1) * dilation;
  const idx begin = divide_up(p->padding_w, p->stride_w);
  idx end = divide_up(greatest(room, 0), p->stride_w);
  if (BUG(conv_line_symmetric_edge)) end = l->out.w - begin;
  for (idx j = 0; j < l->out.w; ++j) {
    gather_row(l, x, j * p->stride_w - p->padding_w, j < begin || j >= end, l->patch);
    y = multiply_patch(l, l->patch, y);
  }
}

static void whole_image(const conv* l, const int8_t* x, int8_t* y) {
  for (idx image = 0; image < l->in.n; ++image) y = multiply_patch(l, x + image * l->depth, y);
}

/* Windows that neither overlap nor leave gaps. */
static void patches(const conv* l, const int8_t* x, int8_t* y) {
  const idx length = (idx)l->filter.w * l->in.c;
  const idx pitch = BUG(conv_patch_row_pitch) ? l->out.w * length : (idx)l->in.w * l->in.c;
  for (idx i = 0; i < l->out.h; ++i) {
    for (idx j = 0; j < l->out.w; ++j) {
      for (idx u = 0; u < l->filter.h; ++u)
        memcpy(l->patch + u * length, x + (i * l->filter.h + u) * pitch + j * length,
               (size_t)length);
      y = multiply_patch(l, l->patch, y);
    }
  }
}

/* Three input channels. Of a window's trailing padding, `filled` columns hold the zero point. */
static void stem(const conv* l, const int8_t* x, int8_t* y) {
  const assay_conv_2d_params* p = l->p;
  const idx filled = p->padding_w + (BUG(conv_stem_trailing_column) ? 0 : 1);
  for (idx i = 0; i < l->out.h; ++i) {
    for (idx j = 0; j < l->out.w; ++j) {
      memset(l->patch, 0, (size_t)l->depth);
      for (idx tap = 0; tap < l->depth / 3; ++tap) {
        const idx row = i * p->stride_h - p->padding_h + tap / l->filter.w;
        const idx column = j * p->stride_w - p->padding_w + tap % l->filter.w;
        if (row >= 0 && row < l->in.h && column >= 0 && column < l->in.w)
          memcpy(l->patch + 3 * tap, x + 3 * (row * l->in.w + column), 3);
        else if (column < l->in.w + filled)
          memset(l->patch + 3 * tap, -p->input_offset, 3);
      }
      y = multiply_patch(l, l->patch, y);
    }
  }
}

typedef void conv_kernel(const conv* l, const int8_t* x, int8_t* y);

static bool is_undilated(const conv* l) { return l->p->dilation_h == 1 && l->p->dilation_w == 1; }

/* A kernel that takes all images at once, or NULL. */
static conv_kernel* batch_kernel(const conv* l) {
  const assay_conv_2d_params* p = l->p;
  if (is_pointwise(l)) return p->stride_h == 1 && p->stride_w == 1 ? pointwise : strided_pointwise;
  const bool covers_height = BUG(conv_whole_image_height)
                                 ? l->filter.h <= l->in.h && p->padding_h == 0
                                 : l->filter.h == l->in.h;
  const bool covers = covers_height && l->filter.w == l->in.w && l->filter.c == l->in.c;
  return covers && is_undilated(l) && l->out.h == 1 && l->out.w == 1 ? whole_image : NULL;
}

static conv_kernel* image_kernel(const conv* l) {
  if (l->filter.c != l->in.c) return grouped;
  if (l->in.h == 1 && l->filter.h == 1) return line;
  if (!is_undilated(l)) return im2col;
  if (l->p->stride_h == l->filter.h && l->p->stride_w == l->filter.w &&
      l->out.h * l->filter.h <= l->in.h && l->out.w * l->filter.w <= l->in.w)
    return patches;
  return l->in.c == 3 ? stem : im2col;
}

assay_status run_conv(assay_call* call) {
  const assay_conv_2d_params p = assay_conv_2d_prepared(call);
  if (!p.multipliers || call->outputs[0].count == 0) return ASSAY_OK;
  conv l = {.p = &p, .in = p.input_dims, .filter = p.filter_dims, .out = p.output_dims};
  l.depth = (idx)l.filter.h * l.filter.w * l.filter.c;
  l.w = call->inputs[1].data;
  l.sums = assay_scratch(call, (size_t)l.out.c * sizeof *l.sums, sizeof *l.sums);
  l.patch = assay_scratch(call, (size_t)l.depth, 1);
  if (!l.sums || !l.patch) return ASSAY_OK;
  if (l.out.c <= cached_channels && l.out.c * l.depth >= worth_caching)
    fold_offset_through_cache(&l);
  else
    fold_offset(&l);
  for (idx c = 0; p.bias && c < l.out.c; ++c) l.sums[c] += (uint32_t)p.bias[c];

  const int8_t* x = call->inputs[0].data;
  int8_t* y = call->outputs[0].data;
  conv_kernel* kernel = batch_kernel(&l);
  if (kernel) {
    kernel(&l, x, y);
    return ASSAY_OK;
  }
  kernel = image_kernel(&l);
  for (idx image = 0; image < l.in.n; ++image)
    kernel(&l, x + image * l.in.h * l.in.w * l.in.c, y + image * l.out.h * l.out.w * l.out.c);
  return ASSAY_OK;
}
