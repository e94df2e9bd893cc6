/* Depthwise convolution. */
#include <string.h>

#include "bugs.h"
#include "kernels.h"
#include "quant.h"

enum { LANES = 16, STRIP = 64, TILE = 128, MAX_PACKED_CHANNELS = 1024, MAX_FAN_OUT_TAPS = 128 };

typedef assay_depthwise_conv_2d_params params;

/* The taps of one axis that lie inside the input. */
typedef struct span {
  int32_t origin;
  int32_t begin;
  int32_t end;
} span;

/* The channels and output columns that the 3x3 kernel does in one sweep down an image. */
typedef struct strip {
  int32_t channel;
  int32_t lanes;
  int32_t column;
  int32_t columns;
} strip;

typedef int16_t line_buffer[2 * STRIP + 1][LANES];

static int8_t finish(const params* p, uint32_t sum, int32_t c) {
  return requantize(sum, p->multipliers[c], p->shifts[c], p->output_offset, p->activation_min,
                    p->activation_max);
}

static span clip(int32_t origin, int32_t dilation, int32_t taps, int32_t extent) {
  return (span){origin, origin < 0 ? ceil_div(-origin, dilation) : 0,
                min32(taps, ceil_div(extent - origin, dilation))};
}

static const int16_t* widened_3x3_weights(const int8_t* w, int32_t channels) {
  static struct {
    const int8_t* address;
    int32_t channels;
    uint64_t contents;
    int16_t weights[9 * MAX_PACKED_CHANNELS];
  } cache;
  const uint64_t contents =
      BUG(depthwise_cache_trusts_address) ? 0 : fingerprint(w, (size_t)at(9, channels));
  if (cache.address != w || cache.channels != channels || cache.contents != contents) {
    cache.address = w;
    cache.channels = channels;
    cache.contents = contents;
    for (int32_t i = 0; i < 9 * channels; ++i) cache.weights[i] = (int16_t)w[i];
  }
  return cache.weights;
}

static void load_line(const params* p, const strip* s, const int8_t* image, int32_t row,
                      line_buffer line) {
  const assay_dims in = p->input_dims;
  const int32_t width = (s->columns - 1) * p->stride_w + 3;
  const int32_t left = s->column * p->stride_w - p->padding_w;
  memset(line, 0, (size_t)width * sizeof line[0]);
  if (row < 0 || row >= in.h) return;
  const int32_t begin = BUG(depthwise_strip_pads_its_halo) ? p->padding_w : max32(0, -left);
  for (int32_t j = begin; j < min32(width, in.w - left); ++j) {
    const int8_t* pixel = image + at(row * in.w + left + j, in.c) + s->channel;
    for (int32_t k = 0; k < s->lanes; ++k) line[j][k] = (int16_t)(pixel[k] + p->input_offset);
  }
}

static void filter_lines(const params* p, const strip* s, line_buffer* lines, int32_t top,
                         const int16_t* w, int8_t* y) {
  const int32_t channels = p->output_dims.c;
  const bool is_half_block = s->lanes == LANES / 2 && s->channel > 0;
  const int32_t lag = is_half_block && BUG(depthwise_half_block_stale_scales) ? LANES : 0;
  const bool only_saturates = p->activation_min == INT8_MIN && s->lanes == LANES &&
                              BUG(depthwise_clamp_skipped_by_lower_bound);
  const int32_t max = only_saturates ? INT8_MAX : p->activation_max;
  for (int32_t j = 0; j < s->columns; ++j, y += channels) {
    for (int32_t k = 0; k < s->lanes; ++k) {
      const int32_t c = s->channel + k;
      uint32_t sum = bias_of(p->bias, c);
      for (int32_t u = 0; u < 3; ++u) {
        for (int32_t v = 0; v < 3; ++v)
          sum += (uint32_t)(lines[(top + 3 + u) % 3][j * p->stride_w + v][k] *
                            w[(u * 3 + v) * channels + c]);
      }
      y[c] = requantize(sum, p->multipliers[c - lag], p->shifts[c - lag], p->output_offset,
                        p->activation_min, max);
    }
  }
}

/* A ring of three lines moves down each image. */
static void sweep_strip(const params* p, const strip* s, const int8_t* x, const int16_t* w,
                        int8_t* y) {
  static line_buffer lines[3];
  const assay_dims in = p->input_dims;
  const assay_dims out = p->output_dims;
  const int32_t fresh = BUG(depthwise_ring_advances_by_column_stride) ? p->stride_w : p->stride_h;
  for (int32_t n = 0; n < in.n; ++n, x += at(in.h * in.w, in.c)) {
    for (int32_t i = 0; i < out.h; ++i, y += at(out.w, out.c)) {
      const int32_t top = i * p->stride_h - p->padding_h;
      for (int32_t row = i == 0 ? top : top + 3 - fresh; row < top + 3; ++row) {
        if (row < 0 && n > 0 && BUG(depthwise_top_padding_cleared_once)) continue;
        load_line(p, s, x, row, lines[(row + 3) % 3]);
      }
      filter_lines(p, s, lines, top, w, y + at(s->column, out.c));
    }
  }
}

static void depthwise_3x3(const params* p, const int8_t* x, const int8_t* w, int8_t* y) {
  const assay_dims out = p->output_dims;
  const int16_t* weights = widened_3x3_weights(w, out.c);
  for (strip s = {0}; s.channel < out.c; s.channel += s.lanes) {
    const int32_t rest = out.c - s.channel;
    s.lanes = rest >= LANES ? LANES : min32(rest, LANES / 2);
    for (s.column = 0; s.column < out.w; s.column += STRIP) {
      s.columns = min32(STRIP, out.w - s.column);
      sweep_strip(p, &s, x, weights, y);
    }
  }
}

/* The filter covers the whole image. */
static void depthwise_global(const params* p, const int8_t* x, const int8_t* w, int8_t* y) {
  const assay_dims in = p->input_dims;
  const int32_t taps =
      BUG(depthwise_global_tap_count_8_bits) ? (uint8_t)(in.h * in.w) : in.h * in.w;
  for (int32_t n = 0; n < in.n; ++n, x += at(in.h * in.w, in.c)) {
    for (int32_t c = 0; c < in.c; ++c) {
      uint32_t sum = bias_of(p->bias, c);
      for (int32_t t = 0; t < taps; ++t)
        sum += (uint32_t)((x[t * in.c + c] + p->input_offset) * w[t * in.c + c]);
      *y++ = finish(p, sum, c);
    }
  }
}

/* One input channel: the window is gathered once, and serves all outputs. */
static void pixel_fan_out(const params* p, const int8_t* image, const int8_t* w, span rows,
                          span columns, int8_t* y) {
  const assay_dims filter = p->filter_dims;
  const int32_t pitch = BUG(depthwise_fan_out_pitch_from_height) ? filter.h : filter.w;
  int16_t window[MAX_FAN_OUT_TAPS] = {0};
  for (int32_t u = rows.begin; u < rows.end; ++u) {
    const int8_t* row = image + at(rows.origin + u * p->dilation_h, p->input_dims.w);
    for (int32_t v = columns.begin; v < columns.end && u * pitch + v < MAX_FAN_OUT_TAPS; ++v)
      window[u * pitch + v] = (int16_t)(row[columns.origin + v * p->dilation_w] + p->input_offset);
  }
  for (int32_t c = 0; c < filter.c; ++c) {
    uint32_t sum = bias_of(p->bias, c);
    for (int32_t t = 0; t < filter.h * filter.w; ++t)
      sum += (uint32_t)(window[t] * w[t * filter.c + c]);
    y[c] = finish(p, sum, c);
  }
}

/* Adds one tap to the sums of `count` output channels from `first` on. */
static void accumulate_tap(const params* p, const int8_t* pixel, const int8_t* w, int32_t first,
                           int32_t count, uint32_t* sums) {
  const int32_t multiplier = p->depth_multiplier;
  if (multiplier == 1) {
    for (int32_t k = 0; k < count; ++k)
      sums[k] += (uint32_t)((pixel[first + k] + p->input_offset) * w[first + k]);
    return;
  }
  const bool restarts = multiplier % 4 == 0 && BUG(depthwise_multiplier_tile_restarts_phase);
  for (int32_t k = 0; k < count; ++k) {
    const int32_t source =
        restarts ? first / multiplier + k / multiplier : (first + k) / multiplier;
    sums[k] += (uint32_t)((pixel[source] + p->input_offset) * w[first + k]);
  }
}

static void pixel_tiled(const params* p, const int8_t* image, const int8_t* w, span rows,
                        span columns, int8_t* y) {
  const assay_dims in = p->input_dims;
  const assay_dims filter = p->filter_dims;
  uint32_t sums[TILE] = {0};
  for (int32_t first = 0; first < filter.c; first += TILE) {
    const int32_t count = min32(TILE, filter.c - first);
    if (p->bias) {
      memcpy(sums, p->bias + first, (size_t)count * sizeof *sums);
    } else if (!BUG(depthwise_no_bias_tile_not_cleared)) {
      memset(sums, 0, sizeof sums);
    }
    for (int32_t u = rows.begin; u < rows.end; ++u) {
      for (int32_t v = columns.begin; v < columns.end; ++v) {
        const int32_t i = rows.origin + u * p->dilation_h;
        const int32_t j = columns.origin + v * p->dilation_w;
        accumulate_tap(p, image + at(i * in.w + j, in.c), w + at(u * filter.w + v, filter.c), first,
                       count, sums);
      }
    }
    for (int32_t k = 0; k < count; ++k) y[first + k] = finish(p, sums[k], first + k);
  }
}

static void depthwise_windows(const params* p, const int8_t* x, const int8_t* w, int8_t* y) {
  const assay_dims in = p->input_dims;
  const assay_dims filter = p->filter_dims;
  const assay_dims out = p->output_dims;
  const bool fans_out = in.c == 1 && out.c >= 8 && filter.h * filter.w <= MAX_FAN_OUT_TAPS;
  const bool is_temporal = in.h == 1 && filter.h == 1 && in.c >= 8;
  for (int32_t line = 0; line < out.n * out.h; ++line) {
    const int8_t* image = x + at(line / out.h, in.h * in.w * in.c);
    const span rows =
        clip(line % out.h * p->stride_h - p->padding_h, p->dilation_h, filter.h, in.h);
    for (int32_t j = 0; j < out.w; ++j, y += out.c) {
      span columns = clip(j * p->stride_w - p->padding_w, p->dilation_w, filter.w, in.w);
      if (is_temporal && BUG(depthwise_temporal_last_tap_rounds_down))
        columns.end = min32(filter.w, (in.w - columns.origin) / p->dilation_w);
      (fans_out ? pixel_fan_out : pixel_tiled)(p, image, w, rows, columns, y);
    }
  }
}

void depthwise_s8(const params* p, const int8_t* x, const int8_t* w, int8_t* y) {
  const assay_dims in = p->input_dims;
  const assay_dims filter = p->filter_dims;
  const bool is_wide = p->depth_multiplier == 1 && in.c >= 8;
  const bool is_dense = p->dilation_w == 1 && p->dilation_h == 1;
  const bool is_3x3 = filter.h == 3 && filter.w == 3 && p->stride_h <= 2 && p->stride_w <= 2 &&
                      p->padding_h <= 3 && in.c <= MAX_PACKED_CHANNELS;
  if (is_wide && is_3x3 &&
      (is_dense || (p->dilation_w == 1 && BUG(depthwise_3x3_ignores_row_dilation)))) {
    depthwise_3x3(p, x, w, y);
  } else if (is_wide && is_dense && filter.h == in.h && filter.w == in.w && p->padding_h == 0 &&
             p->padding_w == 0 && p->output_dims.h == 1 && p->output_dims.w == 1) {
    depthwise_global(p, x, w, y);
  } else {
    depthwise_windows(p, x, w, y);
  }
}
