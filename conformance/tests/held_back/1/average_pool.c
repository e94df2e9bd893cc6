#include <string.h>

#include "bugs.h"
#include "kernels.h"
#include "pool_window.h"

enum { LANES = 8 };

static int64_t divide_rounding(int64_t sum, int32_t count) {
  return (sum < 0 ? sum - count / 2 : sum + count / 2) / max32(count, 1);
}

static void global_lanes(const assay_pool_2d_params* p, const int8_t* x, int32_t lanes,
                         int64_t* sums, int8_t* y) {
  const int32_t area = p->input_dims.h * p->input_dims.w;
  for (int32_t i = 0; i < area; ++i) {
    for (int32_t k = 0; k < lanes; ++k) sums[k] += x[at(i, p->input_dims.c, k)];
  }
  for (int32_t k = 0; k < lanes; ++k) {
    const int64_t sum = bug(avg_global_sum_i16) && lanes == LANES ? (int16_t)sums[k] : sums[k];
    y[k] = clamp8(divide_rounding(sum, area), p->activation_min, p->activation_max);
  }
}

static void global_average(const assay_pool_2d_params* p, const int8_t* x, int8_t* y) {
  const assay_dims in = p->input_dims;
  int64_t tail_sums[LANES] = {0};
  for (int32_t n = 0; n < in.n; ++n, x += at(in.h, in.w, 0) * in.c, y += in.c) {
    int32_t c = 0;
    for (; c + LANES <= in.c; c += LANES) {
      int64_t sums[LANES] = {0};
      global_lanes(p, x + c, LANES, sums, y + c);
    }
    if (!bug(avg_global_tail_stale)) memset(tail_sums, 0, sizeof tail_sums);
    global_lanes(p, x + c, in.c - c, tail_sums, y + c);
  }
}

static void pixel_2x2(const assay_pool_2d_params* p, const int8_t* x, int32_t i, int32_t j,
                      int8_t* y) {
  const assay_dims in = p->input_dims;
  const int8_t* upper = x + 2 * at(i, in.w, j) * in.c;
  const int8_t* lower = upper + at(in.w, in.c, 0);
  for (int32_t c = 0; c < in.c; ++c) {
    const int32_t sum = upper[c] + upper[in.c + c] + lower[c] + lower[in.c + c];
    const int32_t mean = bug(avg_2x2_ties_up) ? (sum + 2) >> 2 : rounding_shift(sum, 2);
    y[c] = clamp8(mean, p->activation_min, p->activation_max);
  }
}

static void pixel_generic(const assay_pool_2d_params* p, const int8_t* x, int32_t i, int32_t j,
                          int8_t* y) {
  const assay_dims in = p->input_dims;
  const pool_window window = window_at(p, i, j);
  const int32_t origin = j * p->stride_w - p->padding_w;
  const bool is_vector = in.c >= LANES;
  const int32_t rows = window.bottom - window.top;
  int32_t columns = window.right - window.left;
  if (bug(avg_count_one_overhang) && is_vector && origin < 0) columns = p->filter_w + origin;
  const int32_t count = rows * columns;
  const bool uses_reciprocal = bug(avg_reciprocal_q15) && is_vector && count >= 32 &&
                               rows == p->filter_h && columns == p->filter_w;
  for (int32_t c = 0; c < in.c; ++c) {
    int64_t sum = 0;
    for (int32_t row = window.top; row < window.bottom; ++row) {
      for (int32_t column = window.left; column < window.right; ++column)
        sum += x[at(at(row, in.w, column), in.c, c)];
    }
    const int64_t mean = uses_reciprocal ? rounding_shift(sum * divide_rounding(1 << 15, count), 15)
                                         : divide_rounding(sum, count);
    y[c] = clamp8(mean, p->activation_min, p->activation_max);
  }
}

void average_pool_s8(const assay_pool_2d_params* p, const int8_t* x, int8_t* y) {
  const assay_dims in = p->input_dims;
  const assay_dims out = p->output_dims;
  if (out.h == 1 && out.w == 1 && p->filter_h == in.h && p->filter_w == in.w && p->padding_h == 0 &&
      p->padding_w == 0 && in.c >= LANES) {
    global_average(p, x, y);
    return;
  }
  const bool halves =
      is_2x2_stride_2(p) && in.c % 16 == 0 && 2 * out.h <= in.h && 2 * out.w <= in.w;
  for (int32_t n = 0; n < in.n; ++n, x += at(in.h, in.w, 0) * in.c) {
    for (int32_t i = 0; i < out.h; ++i) {
      for (int32_t j = 0; j < out.w; ++j, y += in.c)
        (halves ? pixel_2x2 : pixel_generic)(p, x, i, j, y);
    }
  }
}
