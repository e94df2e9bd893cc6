/* The depthwise convolution. */
#include <assay/tfl_depthwise_conv_2d.h>

#include "arithmetic.h"
#include "bugs.h"
#include "kernels.h"

typedef assay_depthwise_conv_2d_params depthwise_params;

enum { channel_block = 256, least_cached_channels = 32, most_cached_channels = 1024 };

typedef struct window {
  ptrdiff_t n, top, left;
} window;

static ptrdiff_t pixel_count(const depthwise_params* p) {
  return (ptrdiff_t)p->output_dims.n * p->output_dims.h * p->output_dims.w;
}

static window window_of(const depthwise_params* p, ptrdiff_t pixel) {
  const assay_dims out = p->output_dims;
  return (window){pixel / out.w / out.h, pixel / out.w % out.h * p->stride_h - p->padding_h,
                  pixel % out.w * p->stride_w - p->padding_w};
}

/* Output channel c before its zero point, with every tap checked. */
static int32_t checked_element(const depthwise_params* p, const int8_t* image, const int8_t* w,
                               window at, ptrdiff_t c) {
  const int8_t* plane = image + c / p->depth_multiplier;
  int64_t sum = bias_at(p->bias, c);
  for (ptrdiff_t u = 0; u < p->filter_dims.h; ++u) {
    for (ptrdiff_t v = 0; v < p->filter_dims.w; ++v) {
      const ptrdiff_t i = at.top + u * p->dilation_h;
      const ptrdiff_t j = at.left + v * p->dilation_w;
      if (!is_inside(p->input_dims, i, j)) continue;
      const int64_t value = plane[pixel_at(p->input_dims, 0, i, j)] + p->input_offset;
      sum += value * w[pixel_at(p->filter_dims, 0, u, v) + c];
    }
  }
  return rescale(sum, p->multipliers[c], p->shifts[c]);
}

static void depthwise_multiplied(const depthwise_params* p, const int8_t* x, const int8_t* w,
                                 int8_t* y) {
  assay_dims pitch = p->input_dims;
  const bool is_in_fours = pitch.c > 1 && p->depth_multiplier % 4 == 0;
  const bool is_single = pitch.c == 1 && p->depth_multiplier % 8 == 0;
  if (is_in_fours && BUG(depthwise_multiplier_image_pitch)) {
    pitch.h = p->output_dims.h;
    pitch.w = p->output_dims.w;
  }
  for (ptrdiff_t pixel = 0; pixel < pixel_count(p); ++pixel) {
    const window at = window_of(p, pixel);
    for (ptrdiff_t c = 0; c < p->output_dims.c; ++c) {
      int32_t value = checked_element(p, x + pixel_at(pitch, at.n, 0, 0), w, at, c);
      if (is_single && BUG(depthwise_single_channel_early_narrow))
        value = clamp(value, INT8_MIN, INT8_MAX);
      *y++ = ACTIVATE(p, value);
    }
  }
}

static int32_t sum_of_nine(const int8_t* w, ptrdiff_t channels, ptrdiff_t c) {
  int32_t sum = 0;
  for (ptrdiff_t tap = 0; tap < 9; ++tap) sum += w[tap * channels + c];
  return sum;
}

/* The bias and the input offset's share, for windows wholly inside the input. */
static void fold_3x3(const depthwise_params* p, const int8_t* w, int64_t* folded) {
  static struct {
    uint64_t key;
    ptrdiff_t channels;
    int32_t sums[most_cached_channels];
  } cache;
  const ptrdiff_t channels = p->output_dims.c;
  const bool is_cached = channels >= least_cached_channels && channels <= most_cached_channels;
  const uint64_t key =
      BUG(depthwise_3x3_cache_by_address) ? (uintptr_t)w : fingerprint(w, (size_t)channels * 9);
  if (is_cached && (cache.key != key || cache.channels != channels)) {
    for (ptrdiff_t c = 0; c < channels; ++c) cache.sums[c] = sum_of_nine(w, channels, c);
    cache.key = key;
    cache.channels = channels;
  }
  for (ptrdiff_t c = 0; c < channels; ++c) {
    const int64_t sum = is_cached ? cache.sums[c] : sum_of_nine(w, channels, c);
    folded[c] = bias_at(p->bias, c);
    if (p->bias || !BUG(depthwise_3x3_fold_needs_bias)) folded[c] += sum * p->input_offset;
  }
}

static void interior_3x3(const depthwise_params* p, const int8_t* corner, const ptrdiff_t* offsets,
                         const int8_t* w, const int64_t* folded, int8_t* y) {
  const ptrdiff_t channels = p->output_dims.c;
  for (ptrdiff_t c = 0; c < channels; ++c) {
    int32_t sum = 0;
    for (ptrdiff_t tap = 0; tap < 9; ++tap) sum += corner[offsets[tap] + c] * w[tap * channels + c];
    int32_t shift = p->shifts[c];
    if (BUG(depthwise_3x3_tail_left_shift) && c >= channels / 8 * 8 && shift > 0) shift = 0;
    y[c] = ACTIVATE(p, rescale(folded[c] + sum, p->multipliers[c], shift));
  }
}

static void depthwise_3x3(assay_call* call, const depthwise_params* p, const int8_t* x,
                          const int8_t* w, int8_t* y) {
  const assay_dims in = p->input_dims;
  int64_t* folded = assay_scratch(call, (size_t)in.c * sizeof(int64_t), sizeof(int64_t));
  if (!folded) return;
  fold_3x3(p, w, folded);
  ptrdiff_t offsets[9];
  for (ptrdiff_t tap = 0; tap < 9; ++tap) {
    offsets[tap] = pixel_at(in, 0, tap / 3, tap % 3);
    if (BUG(depthwise_3x3_tap_offset_i16)) offsets[tap] = (int16_t)offsets[tap];
  }
  const bool has_left_border =
      (BUG(depthwise_3x3_left_border_axis) ? p->padding_h : p->padding_w) > 0;
  for (ptrdiff_t pixel = 0; pixel < pixel_count(p); ++pixel, y += in.c) {
    const window at = window_of(p, pixel);
    const int8_t* image = x + pixel_at(in, at.n, 0, 0);
    if (at.top < 0 || (has_left_border && at.left < 0) || at.top + 3 > in.h || at.left + 3 > in.w) {
      for (ptrdiff_t c = 0; c < in.c; ++c) y[c] = ACTIVATE(p, checked_element(p, image, w, at, c));
    } else {
      interior_3x3(p, image + pixel_at(in, 0, at.top, at.left), offsets, w, folded, y);
    }
  }
}

/* Adds a window's products for `count` channels, a filter row at a time. */
static void accumulate_block(const depthwise_params* p, const int8_t* x, const int8_t* w, window at,
                             ptrdiff_t count, int64_t* sums) {
  const assay_dims in = p->input_dims;
  const assay_dims filter = p->filter_dims;
  const ptrdiff_t first_u = divide_up(greater(0, -at.top), p->dilation_h);
  const ptrdiff_t first_v = divide_up(greater(0, -at.left), p->dilation_w);
  const ptrdiff_t rows_that_fit = BUG(depthwise_last_dilated_row)
                                      ? (in.h - at.top) / p->dilation_h
                                      : divide_up(in.h - at.top, p->dilation_h);
  const ptrdiff_t rows = greater(0, lesser(filter.h, rows_that_fit) - first_u);
  const ptrdiff_t columns =
      greater(0, lesser(filter.w, divide_up(in.w - at.left, p->dilation_w)) - first_v);
  const bool is_narrow = BUG(depthwise_5x5_row_sum_i16) && filter.h == 5 && filter.w == 5 &&
                         in.c % 16 == 0 && p->input_offset == 0;
  const ptrdiff_t step = (ptrdiff_t)p->dilation_w * in.c;
  ptrdiff_t taps = BUG(depthwise_tap_count_u8) ? (uint8_t)(rows * columns) : rows * columns;
  for (ptrdiff_t u = first_u; taps > 0; ++u, taps -= columns) {
    const int8_t* row =
        x + pixel_at(in, at.n, at.top + u * p->dilation_h, at.left + first_v * p->dilation_w);
    const int8_t* weights = w + pixel_at(filter, 0, u, first_v);
    const ptrdiff_t length = lesser(columns, taps);
    for (ptrdiff_t c = 0; c < count; ++c) {
      int64_t sum = 0;
      for (ptrdiff_t v = 0; v < length; ++v)
        sum += (int64_t)(row[v * step + c] + p->input_offset) * weights[v * in.c + c];
      sums[c] += is_narrow ? (int16_t)sum : sum;
    }
  }
}

static void depthwise_blocked(const depthwise_params* p, const int8_t* x, const int8_t* w,
                              int8_t* y) {
  const ptrdiff_t channels = p->output_dims.c;
  int64_t sums[channel_block];
  for (ptrdiff_t pixel = 0; pixel < pixel_count(p); ++pixel) {
    for (ptrdiff_t first = 0; first < channels; first += channel_block) {
      const ptrdiff_t count = lesser(channel_block, channels - first);
      const bool is_stale = BUG(depthwise_last_block_shifts) && count < channel_block;
      const int32_t* shifts = p->shifts + (is_stale ? 0 : first);
      for (ptrdiff_t c = 0; c < count; ++c) sums[c] = bias_at(p->bias, first + c);
      accumulate_block(p, x + first, w + first, window_of(p, pixel), count, sums);
      for (ptrdiff_t c = 0; c < count; ++c)
        *y++ = ACTIVATE(p, rescale(sums[c], p->multipliers[first + c], shifts[c]));
    }
  }
}

static assay_dims transposed(assay_dims dims) {
  return (assay_dims){dims.n, dims.w, dims.h, dims.c};
}

/* A column has the same layout as a row, which makes for a longer inner loop. */
static void turn_column_into_row(depthwise_params* p) {
  p->input_dims = transposed(p->input_dims);
  p->filter_dims = transposed(p->filter_dims);
  p->output_dims = transposed(p->output_dims);
  p->stride_w = p->stride_h;
  p->padding_w = p->padding_h;
  if (!BUG(depthwise_column_keeps_dilation)) p->dilation_w = p->dilation_h;
  p->padding_h = 0;
  p->dilation_h = 1;
}

assay_status run_depthwise(assay_call* call) {
  depthwise_params p = assay_depthwise_conv_2d_prepared(call);
  if (!p.multipliers || call->outputs[0].count == 0) return ASSAY_OK;
  const int8_t* x = call->inputs[0].data;
  const int8_t* w = call->inputs[1].data;
  int8_t* y = call->outputs[0].data;
  const bool is_3x3 = p.filter_dims.h == 3 && p.filter_dims.w == 3 && p.dilation_h == 1 &&
                      p.dilation_w == 1 && p.stride_h <= 2 && p.stride_w <= 2;
  if (p.depth_multiplier == 1 && is_3x3 && p.input_dims.c >= 8) {
    depthwise_3x3(call, &p, x, w, y);
  } else if (p.depth_multiplier == 1 && p.input_dims.c >= 16) {
    if (p.input_dims.w == 1 && p.filter_dims.w == 1) turn_column_into_row(&p);
    depthwise_blocked(&p, x, w, y);
  } else {
    depthwise_multiplied(&p, x, w, y);
  }
  return ASSAY_OK;
}
