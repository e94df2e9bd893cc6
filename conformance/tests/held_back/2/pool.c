/* Average and maximum pooling. */
#include "bugs.h"
#include "kernels.h"
#include "quant.h"

enum { LANES = 16, FIRST_PASS_TAPS = 9, LATER_PASS_TAPS = 8 };

typedef assay_pool_2d_params params;

/* The part of a window that lies inside the input. */
typedef struct window {
  const int8_t* corner;
  int32_t rows;
  int32_t columns;
} window;

static window window_of(const params* p, const int8_t* x, int32_t pixel) {
  const assay_dims in = p->input_dims;
  const assay_dims out = p->output_dims;
  const int32_t top = pixel / out.w % out.h * p->stride_h - p->padding_h;
  const int32_t left = pixel % out.w * p->stride_w - p->padding_w;
  const int32_t row = pixel / out.w / out.h * in.h + max32(top, 0);
  return (window){x + at(row * in.w + max32(left, 0), in.c),
                  min32(top + p->filter_h, in.h) - max32(top, 0),
                  min32(left + p->filter_w, in.w) - max32(left, 0)};
}

static int32_t output_pixels(const params* p) {
  return p->output_dims.n * p->output_dims.h * p->output_dims.w;
}

static int64_t divide_rounding(int64_t sum, int32_t count) {
  return (sum < 0 ? sum - count / 2 : sum + count / 2) / count;
}

static void average_global(const params* p, const int8_t* x, int8_t* y) {
  const assay_dims in = p->input_dims;
  const int32_t count = in.h * in.w;
  const int32_t blocked = in.c / LANES * LANES;
  for (int32_t n = 0; n < in.n; ++n) {
    for (int32_t c = 0; c < in.c; ++c) {
      const bool is_tail = blocked > 0 && c >= blocked;
      const int32_t image = is_tail && BUG(average_global_tail_reads_first_image) ? 0 : n;
      const int8_t* channel = x + at(image, count * in.c) + c;
      int64_t sum = 0;
      for (int32_t t = 0; t < count; ++t) sum += channel[at(t, in.c)];
      if (c < blocked && BUG(average_global_sum_16_bits)) sum = (int16_t)sum;
      *y++ = clamp8(divide_rounding(sum, count), p->activation_min, p->activation_max);
    }
  }
}

static int64_t sum_window(const params* p, window win, int32_t c) {
  int64_t sum = 0;
  for (int32_t u = 0; u < win.rows; ++u) {
    for (int32_t v = 0; v < win.columns; ++v)
      sum += win.corner[at(u * p->input_dims.w + v, p->input_dims.c) + c];
  }
  return sum;
}

/* The vector lanes have no divider: a shift or a reciprocal stands in for it. */
static int64_t divide_in_lane(int64_t sum, int32_t count) {
  if (count == 4 && BUG(average_quarter_rounds_ties_up)) return (sum + 2) >> 2;
  if (count > 4096) return divide_rounding(sum, count);
  const int32_t bits = BUG(average_reciprocal_16_bits) ? 16 : 32;
  const int64_t reciprocal = (((int64_t)1 << bits) + count - 1) / count;
  const int64_t magnitude = (((sum < 0 ? -sum : sum) + count / 2) * reciprocal) >> bits;
  return sum < 0 ? -magnitude : magnitude;
}

void average_pool_s8(const params* p, const int8_t* x, int8_t* y) {
  const assay_dims in = p->input_dims;
  const window first = window_of(p, x, 0);
  if (output_pixels(p) == in.n && first.rows == in.h && first.columns == in.w) {
    average_global(p, x, y);
    return;
  }
  const int32_t blocked = in.c / LANES * LANES;
  const bool assumes_whole_windows =
      p->padding_h == 0 && p->padding_w == 0 && BUG(average_trailing_padding_counted);
  for (int32_t pixel = 0; pixel < output_pixels(p); ++pixel) {
    const window win = window_of(p, x, pixel);
    const int32_t count = max32(1, win.rows * win.columns);
    const int32_t lane_count = assumes_whole_windows ? p->filter_h * p->filter_w : count;
    for (int32_t c = 0; c < in.c; ++c) {
      const int64_t sum = sum_window(p, win, c);
      const int64_t mean =
          c < blocked ? divide_in_lane(sum, lane_count) : divide_rounding(sum, count);
      *y++ = clamp8(mean, p->activation_min, p->activation_max);
    }
  }
}

static void max_2x2(const params* p, const int8_t* x, int8_t* y) {
  const assay_dims in = p->input_dims;
  const assay_dims out = p->output_dims;
  const ptrdiff_t pitch = at(in.w, in.c);
  const ptrdiff_t two_rows =
      BUG(max_2x2_odd_width_drifts) ? at(2 * out.w, in.c) + pitch : 2 * pitch;
  for (int32_t line = 0; line < out.n * out.h; ++line) {
    const int8_t* upper = x + line / out.h * pitch * in.h + line % out.h * two_rows;
    const int8_t* lower = upper + pitch;
    for (int32_t j = 0; j < out.w; ++j) {
      for (int32_t k = 2 * j * in.c; k < (2 * j + 1) * in.c; ++k)
        *y++ = (int8_t)max32(max32(upper[k], upper[k + in.c]), max32(lower[k], lower[k + in.c]));
    }
  }
}

/* Nine taps in the first pass, and eight in each later one. */
static void max_window(const params* p, window win, int8_t* y) {
  const assay_dims in = p->input_dims;
  int32_t taps = win.rows * win.columns;
  if (taps > FIRST_PASS_TAPS + LATER_PASS_TAPS && in.c >= LANES && BUG(max_last_pass_dropped))
    taps -= (taps - FIRST_PASS_TAPS) % LATER_PASS_TAPS;
  for (int32_t c = 0; c < in.c; ++c) y[c] = INT8_MIN;
  for (int32_t t = 0; t < taps; ++t) {
    ptrdiff_t offset = at(t / win.columns * in.w + t % win.columns, in.c);
    if (BUG(max_tap_offset_16_bits)) offset = (uint16_t)offset;
    for (int32_t c = 0; c < in.c; ++c) y[c] = (int8_t)max32(y[c], win.corner[offset + c]);
  }
}

static void clamp_in_place(const params* p, int8_t* y, ptrdiff_t count) {
  if (p->activation_min == INT8_MIN && p->activation_max == INT8_MAX) return;
  for (ptrdiff_t i = 0; i < count; ++i) y[i] = clamp8(y[i], p->activation_min, p->activation_max);
}

void max_pool_s8(const params* p, const int8_t* x, int8_t* y) {
  const assay_dims in = p->input_dims;
  const assay_dims out = p->output_dims;
  int32_t pixels = output_pixels(p);
  if (p->filter_h == 2 && p->filter_w == 2 && p->stride_h == 2 && p->stride_w == 2 &&
      2 * out.h <= in.h && 2 * out.w <= in.w && in.c % 8 == 0) {
    max_2x2(p, x, y);
    if (BUG(max_2x2_clamps_first_image)) pixels = out.h * out.w;
  } else {
    for (int32_t pixel = 0; pixel < pixels; ++pixel)
      max_window(p, window_of(p, x, pixel), y + at(pixel, in.c));
  }
  clamp_in_place(p, y, at(pixels, in.c));
}
