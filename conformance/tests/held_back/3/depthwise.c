/* DEPTHWISE_CONV_2D. Each kernel does one image. */
#include <assay/tfl_depthwise_conv_2d.h>

#include "arithmetic.h"
#include "bugs.h"
#include "kernels.h"

enum { lanes = 8, channel_block = 128, line_tile = 64, packed_capacity = 4096 };

typedef assay_depthwise_conv_2d_params params;

/* The taps inside the input: where the first lies in it and in the filter, and how many. */
typedef struct taps {
  idx input, filter, rows, columns;
} taps;

static uint32_t bias_of(const params* p, idx c) { return p->bias ? (uint32_t)p->bias[c] : 0; }

static int8_t finish(const params* p, uint32_t sum, idx c) {
  return REQUANTIZE(p, sum, p->multipliers[c], p->shifts[c]);
}

static taps clip_window(const params* p, idx pixel, bool round_rows_down) {
  const idx top = pixel / p->output_dims.w * p->stride_h - p->padding_h;
  const idx left = pixel % p->output_dims.w * p->stride_w - p->padding_w;
  const idx u = divide_up(greatest(-top, 0), p->dilation_h);
  const idx v = divide_up(greatest(-left, 0), p->dilation_w);
  const idx below = p->input_dims.h - top;
  const idx u_end = round_rows_down ? below / p->dilation_h : divide_up(below, p->dilation_h);
  const idx v_end = divide_up(p->input_dims.w - left, p->dilation_w);
  return (taps){.input = (top + u * p->dilation_h) * p->input_dims.w + left + v * p->dilation_w,
                .filter = u * p->filter_dims.w + v,
                .rows = greatest(least(u_end, p->filter_dims.h) - u, 0),
                .columns = greatest(least(v_end, p->filter_dims.w) - v, 0)};
}

static idx input_of(const params* p, taps t, idx tap) {
  const idx row = tap / t.columns * p->dilation_h;
  return (t.input + row * p->input_dims.w + tap % t.columns * p->dilation_w) * p->input_dims.c;
}

static idx weight_of(const params* p, taps t, idx tap) {
  return (t.filter + tap / t.columns * p->filter_dims.w + tap % t.columns) * p->filter_dims.c;
}

static idx output_pixels(const params* p) { return (idx)p->output_dims.h * p->output_dims.w; }

static void store_3x3(const params* p, const uint32_t* sums, idx c, idx count, int8_t* y) {
  const bool only_saturates = p->stride_w == 2 && p->activation_min == INT8_MIN &&
                              (BUG(dw3x3_upper_clamp) || p->activation_max == INT8_MAX);
  for (idx k = 0; k < count; ++k) {
    const idx value = rescale((int32_t)sums[k], p->multipliers[c + k], p->shifts[c + k]);
    y[c + k] = clamp(value + p->output_offset, p->activation_min,
                     only_saturates ? INT8_MAX : p->activation_max);
  }
}

/* Lists the taps inside the input, and returns how many there are. */
static idx gather_3x3(const params* p, idx top, idx left, idx* inputs, idx* weights) {
  const assay_dims in = p->input_dims;
  const idx first = left < 0 ? 1 : 0;
  const idx end = BUG(dw3x3_both_edges) && first ? 3 : least(3, in.w - left);
  idx count = 0;
  for (idx u = top < 0 ? 1 : 0; u < least(3, in.h - top); ++u) {
    for (idx v = first; v < end; ++v, ++count) {
      idx offset = (u * in.w + v) * in.c;
      if (BUG(dw3x3_tap_offsets_uint16)) offset = (uint16_t)offset;
      inputs[count] = (top * in.w + left) * in.c + offset;
      weights[count] = (3 * u + v) * in.c;
    }
  }
  return count;
}

static void three_by_three(const params* p, const int8_t* x, const int8_t* w, int8_t* y) {
  const idx channels = p->input_dims.c;
  const idx stride = p->stride_w;
  for (idx pixel = 0; pixel < output_pixels(p); ++pixel, y += channels) {
    idx inputs[9];
    idx weights[9];
    const idx tap_count =
        gather_3x3(p, pixel / p->output_dims.w * stride - p->padding_h,
                   pixel % p->output_dims.w * stride - p->padding_w, inputs, weights);
    uint32_t sums[lanes] = {0};
    for (idx c = 0; c < channels; c += lanes) {
      const idx count = least(lanes, channels - c);
      if (p->bias || count == lanes || !BUG(dw3x3_tail_without_bias)) {
        for (idx k = 0; k < count; ++k) sums[k] = bias_of(p, c + k);
      }
      for (idx tap = 0; tap < tap_count; ++tap) {
        for (idx k = 0; k < count; ++k)
          sums[k] +=
              (uint32_t)((x[inputs[tap] + c + k] + p->input_offset) * w[weights[tap] + c + k]);
      }
      store_3x3(p, sums, c, count, y);
    }
  }
}

static void blocked(const params* p, const int8_t* x, const int8_t* w, int8_t* y) {
  const idx channels = p->input_dims.c;
  for (idx pixel = 0; pixel < output_pixels(p); ++pixel) {
    const taps t = clip_window(p, pixel, BUG(dw_dilated_last_row));
    const idx tap_count =
        BUG(dw_tap_count_uint8) ? (uint8_t)(t.rows * t.columns) : t.rows * t.columns;
    const int32_t* multipliers = p->multipliers;
    for (idx c = 0; c < channels; c += channel_block) {
      const idx count = least(channel_block, channels - c);
      if (count == channel_block || !BUG(dw_last_block_multipliers))
        multipliers = p->multipliers + c;
      uint32_t sums[channel_block];
      for (idx k = 0; k < count; ++k) sums[k] = bias_of(p, c + k);
      for (idx tap = 0; tap < tap_count; ++tap) {
        const int8_t* values = x + input_of(p, t, tap) + c;
        const int8_t* weights = w + weight_of(p, t, tap) + c;
        for (idx k = 0; k < count; ++k)
          sums[k] += (uint32_t)((values[k] + p->input_offset) * weights[k]);
      }
      for (idx k = 0; k < count; ++k)
        *y++ = REQUANTIZE(p, sums[k], multipliers[k], p->shifts[c + k]);
    }
  }
}

static void line_pixel(const params* p, const int8_t* x, const int8_t* w, idx left, int8_t* y) {
  const idx channels = p->input_dims.c;
  for (idx c = 0; c < channels; ++c) {
    const bool is_vector = c < (channels & ~(idx)15);
    const int32_t offset =
        BUG(dw_line_offset_int8) && is_vector ? (int8_t)p->input_offset : p->input_offset;
    uint32_t sum = bias_of(p, c);
    for (idx v = 0; v < p->filter_dims.w; ++v) {
      const idx column = left + v * p->dilation_w;
      if (column >= 0 && column < p->input_dims.w)
        sum += (uint32_t)((x[column * channels + c] + offset) * w[v * channels + c]);
    }
    y[c] = finish(p, sum, c);
  }
}

static void line(const params* p, const int8_t* x, const int8_t* w, int8_t* y) {
  for (idx tile = 0; tile < p->output_dims.w; tile += line_tile) {
    const idx start = (BUG(dw_line_tile_stride) ? tile : tile * p->stride_w) - p->padding_w;
    for (idx j = 0; j < least(line_tile, p->output_dims.w - tile); ++j, y += p->output_dims.c)
      line_pixel(p, x, w, start + j * p->stride_w, y);
  }
}

static void multiplied(const params* p, const int8_t* x, const int8_t* w, int8_t* y) {
  const idx multiplier = p->depth_multiplier;
  const idx in_blocks = multiplier > 4 ? multiplier & ~(idx)3 : multiplier;
  for (idx pixel = 0; pixel < output_pixels(p); ++pixel) {
    const taps t = clip_window(p, pixel, false);
    for (idx c = 0; c < p->output_dims.c; ++c) {
      const idx m = c % multiplier;
      const int8_t* values = x + c / multiplier;
      const int8_t* weights = w + (BUG(dw_multiplier_leftover) && m >= in_blocks ? m : c);
      uint32_t sum = bias_of(p, c);
      for (idx tap = 0; tap < t.rows * t.columns; ++tap)
        sum += (uint32_t)((values[input_of(p, t, tap)] + p->input_offset) *
                          weights[weight_of(p, t, tap)]);
      *y++ = finish(p, sum, c);
    }
  }
}

static idx filter_size(const params* p) {
  return (idx)p->filter_dims.h * p->filter_dims.w * p->filter_dims.c;
}

static const int16_t* widened_filter(const int8_t* w, idx count) {
  static int16_t packed[packed_capacity];
  static const int8_t* source;
  static idx source_count;
  if (BUG(dw_packed_filter_address) && source == w && source_count == count) return packed;
  for (idx i = 0; i < count; ++i) packed[i] = w[i];
  source = w;
  source_count = count;
  return packed;
}

static void single_input_channel(const params* p, const int8_t* x, const int8_t* w, int8_t* y) {
  const int16_t* packed = widened_filter(w, filter_size(p));
  for (idx pixel = 0; pixel < output_pixels(p); ++pixel) {
    const taps t = clip_window(p, pixel, false);
    for (idx c = 0; c < p->output_dims.c; c += lanes) {
      const idx count = least(lanes, p->output_dims.c - c);
      uint32_t sums[lanes] = {0};
      for (idx tap = 0; tap < t.rows * t.columns; ++tap) {
        const int32_t value = x[input_of(p, t, tap)] + p->input_offset;
        const int16_t* weights = packed + weight_of(p, t, tap) + c;
        for (idx k = 0; k < count; ++k) sums[k] += (uint32_t)(value * weights[k]);
      }
      for (idx k = 0; k < count; ++k) *y++ = finish(p, sums[k] + bias_of(p, c + k), c + k);
    }
  }
}

typedef void depthwise_kernel(const params* p, const int8_t* x, const int8_t* w, int8_t* y);

static depthwise_kernel* choose_kernel(const params* p) {
  if (p->input_dims.c == 1 && p->output_dims.c >= lanes && filter_size(p) <= packed_capacity)
    return single_input_channel;
  if (p->depth_multiplier != 1) return multiplied;
  if (p->input_dims.h == 1 && p->filter_dims.h == 1) return line;
  const bool is_3x3 =
      p->filter_dims.h == 3 && p->filter_dims.w == 3 && p->dilation_h == 1 && p->dilation_w == 1;
  const bool has_one_stride = p->stride_h == p->stride_w || BUG(dw3x3_unequal_strides);
  return is_3x3 && has_one_stride && p->stride_w <= 2 && p->input_dims.c >= lanes ? three_by_three
                                                                                  : blocked;
}

assay_status run_depthwise(assay_call* call) {
  const params p = assay_depthwise_conv_2d_prepared(call);
  if (!p.multipliers || call->outputs[0].count == 0) return ASSAY_OK;
  const assay_dims in = p.input_dims;
  const int8_t* x = call->inputs[0].data;
  int8_t* y = call->outputs[0].data;
  depthwise_kernel* kernel = choose_kernel(&p);
  for (idx image = 0; image < in.n; ++image)
    kernel(&p, x + image * in.h * in.w * in.c, call->inputs[1].data,
           y + image * output_pixels(&p) * p.output_dims.c);
  return ASSAY_OK;
}
