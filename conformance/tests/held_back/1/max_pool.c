#include <string.h>

#include "bugs.h"
#include "kernels.h"
#include "pool_window.h"

enum { LANES = 8 };

typedef void row_kernel(const assay_pool_2d_params* p, const int8_t* x, int32_t i, int8_t* y);

static void window_max(const assay_dims* in, const int8_t* x, pool_window window, int8_t* y) {
  memset(y, INT8_MIN, (size_t)in->c);
  for (int32_t row = window.top; row < window.bottom; ++row) {
    for (int32_t column = window.left; column < window.right; ++column) {
      const int8_t* pixel = x + at(row, in->w, column) * in->c;
      for (int32_t c = 0; c < in->c; ++c) y[c] = (int8_t)max32(y[c], pixel[c]);
    }
  }
}

static void row_generic(const assay_pool_2d_params* p, const int8_t* x, int32_t i, int8_t* y) {
  for (int32_t j = 0; j < p->output_dims.w; ++j, y += p->input_dims.c)
    window_max(&p->input_dims, x, window_at(p, i, j), y);
}

static void row_2x2(const assay_pool_2d_params* p, const int8_t* x, int32_t i, int8_t* y) {
  for (int32_t j = 0; j < p->output_dims.w; ++j, y += p->input_dims.c) {
    const pool_window window = {2 * i, 2 * i + 2, 2 * j, 2 * j + 2};
    window_max(&p->input_dims, x, window, y);
  }
}

static void row_of_columns(const assay_pool_2d_params* p, const int8_t* x, int32_t i, int8_t* y) {
  for (int32_t j = 0; j < p->output_dims.w; ++j, y += p->input_dims.c) {
    pool_window window = window_at(p, i, j);
    if (bug(max_column_rows_u8)) window.bottom = window.top + (uint8_t)(window.bottom - window.top);
    window_max(&p->input_dims, x, window, y);
  }
}

/* At stride 2 a window's first column is the last of the one before. */
static void row_3x3(const assay_pool_2d_params* p, const int8_t* x, int32_t i, int8_t* y) {
  const assay_dims in = p->input_dims;
  const bool overlaps = (bug(max_3x3_reuse_wrong_stride) ? p->stride_h : p->stride_w) == 2;
  const bool reuses = overlaps && p->stride_h == 2;
  for (int32_t c = 0; c < in.c; ++c) {
    int32_t column_max = INT8_MIN;
    for (int32_t j = 0; j < p->output_dims.w; ++j) {
      const pool_window window = window_at(p, i, j);
      const bool is_carried = reuses && j > 0;
      int32_t best = is_carried ? column_max : INT8_MIN;
      for (int32_t column = window.left + is_carried; column < window.right; ++column) {
        column_max = INT8_MIN;
        for (int32_t row = window.top; row < window.bottom; ++row)
          column_max = max32(column_max, x[at(at(row, in.w, column), in.c, c)]);
        best = max32(best, column_max);
      }
      y[at(j, in.c, c)] = (int8_t)best;
    }
  }
}

static row_kernel* choose_row_kernel(const assay_pool_2d_params* p) {
  const assay_dims in = p->input_dims;
  if (in.c < LANES) return row_generic;
  const bool fits_across = bug(max_2x2_odd_width) ? p->padding_w == 0 : in.w % 2 == 0;
  if (is_2x2_stride_2(p) && in.c % LANES == 0 && in.h % 2 == 0 && fits_across) return row_2x2;
  if (p->filter_h == 3 && p->filter_w == 3) return row_3x3;
  return p->filter_w == 1 ? row_of_columns : row_generic;
}

void max_pool_s8(const assay_pool_2d_params* p, const int8_t* x, int8_t* y) {
  const assay_dims in = p->input_dims;
  const assay_dims out = p->output_dims;
  row_kernel* kernel = choose_row_kernel(p);
  const int32_t image_size = out.h * out.w * out.c;
  const int32_t clamped = bug(max_clamp_length_u16) ? (uint16_t)image_size : image_size;
  for (int32_t n = 0; n < in.n; ++n, x += at(in.h, in.w, 0) * in.c, y += image_size) {
    for (int32_t i = 0; i < out.h; ++i) kernel(p, x, i, y + at(i, out.w, 0) * out.c);
    for (int32_t k = 0; k < clamped; ++k) y[k] = clamp8(y[k], p->activation_min, p->activation_max);
  }
}
