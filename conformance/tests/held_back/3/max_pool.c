/* MAX_POOL_2D. The activation is a second pass over each image. */
#include <assay/tfl_max_pool_2d.h>
#include <string.h>

#include "bugs.h"
#include "kernels.h"
#include "pool_window.h"

static void window_max(const pool_params* p, const int8_t* x, pool_window window, int8_t* y) {
  const assay_dims in = p->input_dims;
  const idx rows = BUG(max_window_rows_uint8) ? (uint8_t)window.rows : window.rows;
  memset(y, INT8_MIN, (size_t)in.c);
  for (idx row = window.top; row < window.top + rows; ++row) {
    for (idx column = window.left; column < window.left + window.columns; ++column) {
      const int8_t* pixel = x + (row * in.w + column) * in.c;
      for (idx c = 0; c < in.c; ++c) y[c] = (int8_t)greatest(y[c], pixel[c]);
    }
  }
}

static void any_window(const pool_params* p, const int8_t* x, int8_t* y) {
  for (idx i = 0; i < p->output_dims.h; ++i) {
    for (idx j = 0; j < p->output_dims.w; ++j, y += p->output_dims.c)
      window_max(p, x, window_at(p, i, j), y);
  }
}

static void row_filter(const pool_params* p, const int8_t* x, int8_t* y) {
  const idx step =
      (idx)p->input_dims.w * p->input_dims.c * (BUG(max_row_filter_stride) ? 1 : p->stride_h);
  for (idx i = 0; i < p->output_dims.h; ++i) {
    for (idx j = 0; j < p->output_dims.w; ++j, y += p->output_dims.c)
      window_max(p, x + i * step, window_at(p, 0, j), y);
  }
}

static idx column_max(const pool_params* p, const int8_t* x, pool_window window, idx column) {
  idx max = INT8_MIN;
  for (idx row = window.top; column < p->input_dims.w && row < window.top + window.rows; ++row)
    max = greatest(max, x[(row * p->input_dims.w + column) * p->input_dims.c]);
  return max;
}

/* 3x3 at stride 2: the last column of a window is the first of the next. */
static void overlapping(const pool_params* p, const int8_t* x, int8_t* y) {
  const assay_dims out = p->output_dims;
  const idx padding = BUG(max_carry_starts_at_zero) ? 0 : INT8_MIN;
  for (idx i = 0; i < out.h; ++i) {
    const pool_window window = window_at(p, i, 0);
    for (idx c = 0; c < out.c; ++c) {
      idx carry = p->padding_w ? padding : column_max(p, x + c, window, 0);
      for (idx j = 0; j < out.w; ++j) {
        const idx middle = 2 * j + 1 - p->padding_w;
        const idx max = greatest(carry, column_max(p, x + c, window, middle));
        carry = column_max(p, x + c, window, middle + 1);
        y[(i * out.w + j) * out.c + c] = (int8_t)greatest(max, carry);
      }
    }
  }
}

static void activate(const pool_params* p, int8_t* y, idx count) {
  if (BUG(max_clamp_count_uint16)) count = (uint16_t)count;
  for (idx i = 0; i < count; ++i) y[i] = clamp(y[i], p->activation_min, p->activation_max);
}

assay_status run_max_pool(assay_call* call) {
  const pool_params p = assay_max_pool_2d_prepared(call);
  if (call->outputs[0].count == 0) return ASSAY_OK;
  const int8_t* x = call->inputs[0].data;
  int8_t* y = call->outputs[0].data;
  void (*kernel)(const pool_params*, const int8_t*, int8_t*) = any_window;
  if (p.filter_h == 1 && p.filter_w > 1) kernel = row_filter;
  if (p.filter_h == 3 && p.filter_w == 3 && p.stride_w == 2 && p.input_dims.c >= 8)
    kernel = overlapping;
  for (idx n = 0; n < p.input_dims.n; ++n, y += image_size(p.output_dims)) {
    kernel(&p, x + n * image_size(p.input_dims), y);
    activate(&p, y, image_size(p.output_dims));
  }
  return ASSAY_OK;
}
