/* The max pool, which clamps in a pass of its own. */
#include <assay/tfl_max_pool_2d.h>

#include "bugs.h"
#include "kernels.h"
#include "pool.h"

static int8_t greatest_in(assay_dims in, const int8_t* x, ptrdiff_t rows, ptrdiff_t columns) {
  ptrdiff_t greatest = INT8_MIN;
  for (ptrdiff_t u = 0; u < rows; ++u) {
    for (ptrdiff_t v = 0; v < columns; ++v) greatest = greater(greatest, x[pixel_at(in, 0, u, v)]);
  }
  return (int8_t)greatest;
}

static void max_2x2(const pool_params* p, const int8_t* x, int8_t* y) {
  const assay_dims in = p->input_dims;
  const assay_dims out = p->output_dims;
  const ptrdiff_t pitch = (ptrdiff_t)(BUG(max_2x2_row_pitch) ? 2 * out.w : in.w) * in.c;
  for (ptrdiff_t row = 0; row < (ptrdiff_t)out.n * out.h; ++row) {
    const int8_t* corner = x + pixel_at(in, row / out.h, 0, 0) + row % out.h * 2 * pitch;
    for (ptrdiff_t j = 0; j < out.w; ++j) {
      for (ptrdiff_t c = 0; c < in.c; ++c) *y++ = greatest_in(in, corner + j * 2 * in.c + c, 2, 2);
    }
  }
}

static bool shares_columns(const pool_params* p) {
  return p->filter_h == 3 && p->filter_w == 3 && p->stride_w == 2 && p->padding_w == 0 &&
         p->output_dims.w * 2 < p->input_dims.w && p->input_dims.c % 8 == 0;
}

/* A window's last column is the first of the next. */
static void max_3x3(const pool_params* p, const int8_t* x, int8_t* y) {
  const assay_dims in = p->input_dims;
  const assay_dims out = p->output_dims;
  const ptrdiff_t period = (ptrdiff_t)out.w * (BUG(max_3x3_carry_across_rows) ? out.h : 1);
  for (ptrdiff_t c = 0; c < in.c; ++c) {
    int8_t carried = INT8_MIN;
    for (ptrdiff_t pixel = 0; pixel < pool_pixels(p); ++pixel) {
      const pool_window at = clipped_window(p, pixel);
      const int8_t* corner = x + at.start + c;
      if (pixel % period == 0) carried = greatest_in(in, corner, at.rows, 1);
      const ptrdiff_t first_two = greater(carried, greatest_in(in, corner + in.c, at.rows, 1));
      carried = greatest_in(in, corner + pixel_at(in, 0, 0, 2), at.rows, 1);
      y[pixel * in.c + c] = (int8_t)greater(first_two, carried);
    }
  }
}

static void max_general(const pool_params* p, const int8_t* x, int8_t* y) {
  const assay_dims in = p->input_dims;
  for (ptrdiff_t pixel = 0; pixel < pool_pixels(p); ++pixel) {
    pool_window at = clipped_window(p, pixel);
    if (BUG(max_window_rows_u8) && in.c >= 8) at.rows = (uint8_t)at.rows;
    for (ptrdiff_t c = 0; c < in.c; ++c)
      *y++ = greatest_in(in, x + at.start + c, at.rows, at.columns);
  }
}

assay_status run_max_pool(assay_call* call) {
  const pool_params p = assay_max_pool_2d_prepared(call);
  if (call->outputs[0].count == 0) return ASSAY_OK;
  int8_t* y = call->outputs[0].data;
  if (is_halving_pool(&p))
    max_2x2(&p, call->inputs[0].data, y);
  else if (shares_columns(&p))
    max_3x3(&p, call->inputs[0].data, y);
  else
    max_general(&p, call->inputs[0].data, y);
  const bool is_unbounded = p.activation_min == INT8_MIN &&
                            (p.activation_max == INT8_MAX || BUG(max_clamp_skipped_by_minimum));
  if (is_unbounded && p.input_dims.c >= 16) return ASSAY_OK;
  for (size_t i = 0; i < call->outputs[0].count; ++i) y[i] = pool_output(&p, y[i]);
  return ASSAY_OK;
}
