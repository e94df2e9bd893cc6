#include <string.h>

#include "arithmetic.h"
#include "bugs.h"
#include "folded_bias.h"
#include "kernels.h"

enum { LANES = 8, CHANNEL_BLOCK = 128, LEAST_WIDENED = 32, MOST_WIDENED = 1024 };

typedef struct depthwise_layer {
  const assay_depthwise_conv_2d_params* p;
  const int8_t* weights;
  const int16_t* widened; /* the same weights, or NULL */
} depthwise_layer;

/* The taps [first, end) of one axis that fall inside the input. */
typedef struct tap_range {
  int32_t first;
  int32_t end;
} tap_range;

typedef void pixel_kernel(const depthwise_layer* l, const int8_t* x, int32_t top, int32_t left,
                          int8_t* y);

static tap_range valid_taps(int32_t origin, int32_t dilation, int32_t taps, int32_t extent) {
  const tap_range range = {origin < 0 ? (dilation - 1 - origin) / dilation : 0,
                           min32(taps, (extent - origin + dilation - 1) / dilation)};
  return range;
}

static uint32_t bias_of(const assay_depthwise_conv_2d_params* p, int32_t c) {
  return p->bias ? (uint32_t)p->bias[c] : 0;
}

static int8_t finish(const assay_depthwise_conv_2d_params* p, uint32_t sum, int32_t c,
                     int32_t shift) {
  return clamp8(rescale((int32_t)sum, p->multipliers[c], shift) + p->output_offset,
                p->activation_min, p->activation_max);
}

static const int16_t* widen_3x3(const int8_t* w, int32_t channels) {
  static int16_t widened[9 * MOST_WIDENED];
  static const int8_t* last_address;
  static int32_t last_channels;
  static uint64_t last_checksum;
  if (channels < LEAST_WIDENED || channels > MOST_WIDENED) return NULL;
  const uint64_t contents = bug(dw_3x3_cache_by_address) ? 0 : checksum(w, 9 * (size_t)channels);
  if (w != last_address || channels != last_channels || contents != last_checksum) {
    for (int32_t i = 0; i < 9 * channels; ++i) widened[i] = (int16_t)w[i];
    last_address = w;
    last_channels = channels;
    last_checksum = contents;
  }
  return widened;
}

static void pixel_3x3(const depthwise_layer* l, const int8_t* x, int32_t top, int32_t left,
                      int8_t* y) {
  const assay_depthwise_conv_2d_params* p = l->p;
  const assay_dims in = p->input_dims;
  if (bug(dw_3x3_top_uses_pad_w) && p->stride_h == 2 && p->stride_w == 2)
    top += p->padding_h - p->padding_w;
  const tap_range rows = valid_taps(top, 1, 3, in.h);
  tap_range columns = valid_taps(left, 1, 3, in.w);
  if (bug(dw_3x3_one_edge_only) && left < 0) columns.end = 3;
  const int32_t pitch = bug(dw_3x3_row_pitch_i16) ? (int16_t)(in.w * in.c) : in.w * in.c;
  const int32_t blocked = in.c / LANES * LANES;
  for (int32_t c = 0; c < in.c; ++c) {
    uint32_t sum = bias_of(p, bug(dw_3x3_tail_bias) && c >= blocked ? c - blocked : c);
    for (int32_t u = rows.first; u < rows.end; ++u) {
      for (int32_t v = columns.first; v < columns.end; ++v) {
        const ptrdiff_t tap = at(u * 3 + v, in.c, c);
        const int32_t weight = l->widened ? l->widened[tap] : l->weights[tap];
        sum +=
            (uint32_t)((x[at(top + u, pitch, at(left + v, in.c, c))] + p->input_offset) * weight);
      }
    }
    y[c] = finish(p, sum, c, p->shifts[c]);
  }
}

static void pixel_temporal(const depthwise_layer* l, const int8_t* x, int32_t top, int32_t left,
                           int8_t* y) {
  const assay_depthwise_conv_2d_params* p = l->p;
  const int32_t channels = p->input_dims.c;
  tap_range taps = valid_taps(top, p->dilation_h, p->filter_dims.h, p->input_dims.h);
  if (bug(dw_temporal_first_tap_floor) && top < 0) taps.first = -top / p->dilation_h;
  (void)left;
  for (int32_t c = 0; c < channels; ++c) {
    uint32_t sum = bias_of(p, c);
    for (int32_t u = taps.first; u < taps.end; ++u) {
      const int32_t value = x[at(top + u * p->dilation_h, channels, c)] + p->input_offset;
      sum += (uint32_t)(value * l->weights[at(u, channels, c)]);
    }
    y[c] = finish(p, sum, c, p->shifts[c]);
  }
}

/* Adds a window's products for `lanes` channels, from channel `first` on. */
static void accumulate_block(const depthwise_layer* l, const int8_t* x, int32_t top, int32_t left,
                             int32_t first, int32_t lanes, uint32_t* sums) {
  const assay_depthwise_conv_2d_params* p = l->p;
  const assay_dims in = p->input_dims;
  const assay_dims filter = p->filter_dims;
  const tap_range rows = valid_taps(top, p->dilation_h, filter.h, in.h);
  const tap_range columns = valid_taps(left, p->dilation_w, filter.w, in.w);
  const bool has_narrow_rows = bug(dw_5x5_row_sum_i16) && filter.h == 5 && filter.w == 5 &&
                               in.c % 16 == 0 && p->input_offset == 0;
  int32_t taps = (rows.end - rows.first) * (columns.end - columns.first);
  if (bug(dw_tap_count_u8)) taps = (uint8_t)taps;
  for (int32_t u = rows.first; u < rows.end; ++u) {
    uint32_t row_sums[CHANNEL_BLOCK] = {0};
    for (int32_t v = columns.first; v < columns.end && taps > 0; ++v, --taps) {
      const int8_t* pixel = x + at(top + u * p->dilation_h, in.w, left + v * p->dilation_w) * in.c;
      const int8_t* w = l->weights + at(u, filter.w, v) * in.c;
      for (int32_t k = 0; k < lanes; ++k)
        row_sums[k] += (uint32_t)((pixel[first + k] + p->input_offset) * w[first + k]);
    }
    for (int32_t k = 0; k < lanes; ++k) {
      const int32_t row_sum = has_narrow_rows ? (int16_t)row_sums[k] : (int32_t)row_sums[k];
      sums[k] += (uint32_t)row_sum;
    }
  }
}

static void pixel_blocked(const depthwise_layer* l, const int8_t* x, int32_t top, int32_t left,
                          int8_t* y) {
  const assay_depthwise_conv_2d_params* p = l->p;
  uint32_t sums[CHANNEL_BLOCK] = {0};
  for (int32_t first = 0; first < p->input_dims.c; first += CHANNEL_BLOCK) {
    const int32_t lanes = min32(CHANNEL_BLOCK, p->input_dims.c - first);
    if (p->bias)
      memcpy(sums, p->bias + first, (size_t)lanes * sizeof *sums);
    else if (!bug(dw_block_absent_bias_stale))
      memset(sums, 0, sizeof sums);
    accumulate_block(l, x, top, left, first, lanes, sums);
    const int32_t* shifts = p->shifts + (bug(dw_block_shifts_restart) ? 0 : first);
    for (int32_t k = 0; k < lanes; ++k) y[first + k] = finish(p, sums[k], first + k, shifts[k]);
  }
}

/* Makes `lanes` outputs at a time, all from the same input channel. */
static void spread_pixel(const depthwise_layer* l, const int8_t* x, int32_t top, int32_t left,
                         int32_t lanes, int32_t filter_pitch, int8_t* y) {
  const assay_depthwise_conv_2d_params* p = l->p;
  const assay_dims in = p->input_dims;
  const assay_dims filter = p->filter_dims;
  const tap_range rows = valid_taps(top, p->dilation_h, filter.h, in.h);
  const tap_range columns = valid_taps(left, p->dilation_w, filter.w, in.w);
  for (int32_t c = 0; c < filter.c; c += lanes) {
    const int32_t used = min32(lanes, filter.c - c);
    const int32_t source = c / (filter.c / in.c);
    uint32_t sums[LANES] = {0};
    for (int32_t u = rows.first; u < rows.end; ++u) {
      for (int32_t v = columns.first; v < columns.end; ++v) {
        const ptrdiff_t pixel = at(top + u * p->dilation_h, in.w, left + v * p->dilation_w);
        const int32_t value = x[at(pixel, in.c, source)] + p->input_offset;
        const int8_t* w = l->weights + at(at(u, filter_pitch, v), filter.c, c);
        for (int32_t k = 0; k < used; ++k) sums[k] += (uint32_t)(value * w[k]);
      }
    }
    for (int32_t k = 0; k < used; ++k)
      y[c + k] = finish(p, sums[k] + bias_of(p, c + k), c + k, p->shifts[c + k]);
  }
}

static void pixel_one_channel(const depthwise_layer* l, const int8_t* x, int32_t top, int32_t left,
                              int8_t* y) {
  const assay_dims filter = l->p->filter_dims;
  const int32_t pitch = bug(dw_one_channel_filter_transposed) ? filter.h : filter.w;
  spread_pixel(l, x, top, left, LANES, pitch, y);
}

static void pixel_by_four(const depthwise_layer* l, const int8_t* x, int32_t top, int32_t left,
                          int8_t* y) {
  spread_pixel(l, x, top, left, 4, l->p->filter_dims.w, y);
}

static void pixel_generic(const depthwise_layer* l, const int8_t* x, int32_t top, int32_t left,
                          int8_t* y) {
  spread_pixel(l, x, top, left, 1, l->p->filter_dims.w, y);
}

static pixel_kernel* choose_pixel_kernel(const assay_depthwise_conv_2d_params* p) {
  const assay_dims in = p->input_dims;
  const assay_dims filter = p->filter_dims;
  const int32_t multiplier = filter.c / in.c;
  if (in.c == 1 && multiplier >= LANES) return pixel_one_channel;
  if (multiplier % 4 == 0) return pixel_by_four;
  if (multiplier > 1 || in.c < LANES) return pixel_generic;
  if (filter.h == 3 && filter.w == 3 && p->dilation_h == 1 && p->dilation_w == 1) return pixel_3x3;
  return in.w == 1 && filter.w == 1 && filter.h > 1 ? pixel_temporal : pixel_blocked;
}

void depthwise_s8(const assay_depthwise_conv_2d_params* p, const int8_t* x, const int8_t* w,
                  int8_t* y) {
  const assay_dims in = p->input_dims;
  const assay_dims out = p->output_dims;
  pixel_kernel* kernel = choose_pixel_kernel(p);
  const depthwise_layer layer = {p, w, kernel == pixel_3x3 ? widen_3x3(w, in.c) : NULL};
  const bool is_stuck = bug(dw_multiplier_batch_stuck) && kernel == pixel_by_four;
  for (int32_t n = 0; n < in.n; ++n) {
    for (int32_t i = 0; i < out.h; ++i) {
      for (int32_t j = 0; j < out.w; ++j, y += out.c)
        kernel(&layer, x, i * p->stride_h - p->padding_h, j * p->stride_w - p->padding_w, y);
    }
    if (!is_stuck) x += at(in.h, in.w, 0) * in.c;
  }
}
