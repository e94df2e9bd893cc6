/* The average pool. */
#include <assay/tfl_average_pool_2d.h>

#include "bugs.h"
#include "kernels.h"
#include "pool.h"

enum { channel_block = 256, greatest_reciprocal_count = 361 };

static int64_t divide_rounding(int64_t sum, int64_t count) {
  return (sum + (sum < 0 ? -count : count) / 2) / count;
}

static int64_t global_mean(int64_t sum, ptrdiff_t count) {
  if (count > greatest_reciprocal_count && !BUG(average_global_reciprocal_range))
    return divide_rounding(sum, count);
  const int64_t magnitude =
      (((sum < 0 ? -sum : sum) + count / 2) * divide_up(1 << 24, count)) >> 24;
  return sum < 0 ? -magnitude : magnitude;
}

/* Sums in 16 bits, and flushes before they can overflow. */
static int64_t plane_sum(const int8_t* x, ptrdiff_t pixels, ptrdiff_t pitch) {
  const ptrdiff_t run = BUG(average_global_late_flush) ? 512 : 256;
  int64_t sum = 0;
  for (ptrdiff_t first = 0; first < pixels; first += run) {
    int16_t partial = 0;
    for (ptrdiff_t i = first; i < lesser(first + run, pixels); ++i)
      partial = (int16_t)(partial + x[i * pitch]);
    sum += partial;
  }
  return sum;
}

static void average_global(const pool_params* p, const int8_t* x, int8_t* y) {
  const assay_dims in = p->input_dims;
  const ptrdiff_t pixels = (ptrdiff_t)in.h * in.w;
  for (ptrdiff_t n = 0; n < in.n; ++n) {
    const int8_t* image = x + pixel_at(in, n, 0, 0);
    for (ptrdiff_t first = 0; first < in.c; first += channel_block) {
      const int8_t* block =
          (BUG(average_global_block_first_image) && first > 0 ? x : image) + first;
      for (ptrdiff_t c = 0; c < lesser(channel_block, in.c - first); ++c)
        *y++ = pool_output(p, global_mean(plane_sum(block + c, pixels, in.c), pixels));
    }
  }
}

static void average_2x2(const pool_params* p, const int8_t* x, int8_t* y) {
  const ptrdiff_t channels = p->input_dims.c;
  for (ptrdiff_t pixel = 0; pixel < pool_pixels(p); ++pixel) {
    const int8_t* upper = x + clipped_window(p, pixel).start;
    const int8_t* lower = upper + p->input_dims.w * channels;
    for (ptrdiff_t c = 0; c < channels; ++c) {
      const int32_t sum = upper[c] + upper[channels + c] + lower[c] + lower[channels + c];
      const bool ties_up = BUG(average_2x2_tail_ties_up) && c >= channels / 16 * 16;
      *y++ = pool_output(p, ties_up ? (sum + 2) >> 2 : rounding_shift(sum, 2));
    }
  }
}

static void average_general(const pool_params* p, const int8_t* x, int8_t* y) {
  const assay_dims in = p->input_dims;
  const bool counts_all_rows = BUG(average_bottom_edge_count) && in.c >= 8 && p->padding_h == 0;
  for (ptrdiff_t pixel = 0; pixel < pool_pixels(p); ++pixel) {
    const pool_window at = clipped_window(p, pixel);
    const ptrdiff_t count = greater(1, (counts_all_rows ? p->filter_h : at.rows) * at.columns);
    for (ptrdiff_t c = 0; c < in.c; ++c) {
      int64_t sum = 0;
      for (ptrdiff_t u = 0; u < at.rows; ++u) {
        for (ptrdiff_t v = 0; v < at.columns; ++v) sum += x[at.start + pixel_at(in, 0, u, v) + c];
      }
      *y++ = pool_output(p, divide_rounding(sum, count));
    }
  }
}

assay_status run_average_pool(assay_call* call) {
  const pool_params p = assay_average_pool_2d_prepared(call);
  if (call->outputs[0].count == 0) return ASSAY_OK;
  if (is_global_pool(&p) && p.input_dims.c >= 8)
    average_global(&p, call->inputs[0].data, call->outputs[0].data);
  else if (is_halving_pool(&p))
    average_2x2(&p, call->inputs[0].data, call->outputs[0].data);
  else
    average_general(&p, call->inputs[0].data, call->outputs[0].data);
  return ASSAY_OK;
}
