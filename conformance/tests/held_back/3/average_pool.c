/* AVERAGE_POOL_2D. */
#include <assay/tfl_average_pool_2d.h>

#include "bugs.h"
#include "kernels.h"
#include "pool_window.h"

enum { lanes = 16, int16_run = 256, reciprocal_bits = 22, exact_reciprocals = 180 };

static int8_t mean(const pool_params* p, idx sum, idx count) {
  return clamp((sum + (sum < 0 ? -count : count) / 2) / count, p->activation_min,
               p->activation_max);
}

static int8_t mean_by_reciprocal(const pool_params* p, idx sum, idx count, idx reciprocal) {
  const idx magnitude = (((sum < 0 ? -sum : sum) + count / 2) * reciprocal) >> reciprocal_bits;
  return clamp(sum < 0 ? -magnitude : magnitude, p->activation_min, p->activation_max);
}

static idx window_sum(const pool_params* p, const int8_t* x, pool_window window) {
  idx sum = 0;
  for (idx row = window.top; row < window.top + window.rows; ++row) {
    for (idx column = window.left; column < window.left + window.columns; ++column)
      sum += x[(row * p->input_dims.w + column) * p->input_dims.c];
  }
  return sum;
}

static void global_block(const pool_params* p, const int8_t* x, int8_t* y) {
  const idx pixels = (idx)p->input_dims.h * p->input_dims.w;
  const idx run = BUG(avg_global_int16_sums) ? p->input_dims.w : int16_run;
  idx sums[lanes] = {0};
  for (idx first = 0; first < pixels; first += run) {
    int16_t partial[lanes] = {0};
    for (idx i = first; i < least(first + run, pixels); ++i) {
      for (idx k = 0; k < lanes; ++k)
        partial[k] = (int16_t)(partial[k] + x[i * p->input_dims.c + k]);
    }
    for (idx k = 0; k < lanes; ++k) sums[k] += partial[k];
  }
  for (idx k = 0; k < lanes; ++k) y[k] = mean(p, sums[k], pixels);
}

static void global(const pool_params* p, const int8_t* x, int8_t* y) {
  const assay_dims in = p->input_dims;
  const pool_window all = {.rows = in.h, .columns = in.w};
  for (idx n = 0; n < in.n; ++n, y += in.c) {
    const int8_t* image = x + n * image_size(in);
    idx c = 0;
    for (; c + lanes <= in.c; c += lanes) global_block(p, image + c, y + c);
    if (BUG(avg_global_tail_batch) && c > 0) image = x;
    for (; c < in.c; ++c) y[c] = mean(p, window_sum(p, image + c, all), all.rows * all.columns);
  }
}

static void two_by_two(const pool_params* p, const int8_t* x, int8_t* y) {
  const idx channels = p->input_dims.c;
  const idx pitch = p->input_dims.w * channels;
  for (idx i = 0; i < p->output_dims.h; ++i) {
    for (idx j = 0; j < p->output_dims.w; ++j) {
      const int8_t* at = x + 2 * (i * pitch + j * channels);
      for (idx c = 0; c < channels; ++c, ++at)
        *y++ = mean(p, at[0] + at[channels] + at[pitch] + at[pitch + channels], 4);
    }
  }
}

/* One channel of one row. */
static void slide(const pool_params* p, const int8_t* x, int8_t* y) {
  const assay_dims in = p->input_dims;
  idx sum = window_sum(p, x, window_at(p, 0, 0));
  for (idx j = 0; j < p->output_dims.w; ++j) {
    const idx left = j - p->padding_w;
    const idx end = left + p->filter_w;
    idx count = p->filter_w + least(left, 0);
    if (left >= 0 || !BUG(avg_running_both_edges)) count -= greatest(end - in.w, 0);
    y[j * in.c] = mean(p, sum, count);
    if (left >= 0) sum -= x[left * in.c];
    if (end < in.w) sum += x[end * in.c];
  }
}

static void running_sum(const pool_params* p, const int8_t* x, int8_t* y) {
  const assay_dims in = p->input_dims;
  for (idx i = 0; i < in.h; ++i) {
    for (idx c = 0; c < in.c; ++c)
      slide(p, x + i * in.w * in.c + c, y + i * p->output_dims.w * in.c + c);
  }
}

static void any_window(const pool_params* p, const int8_t* x, int8_t* y) {
  for (idx pixel = 0; pixel < (idx)p->output_dims.h * p->output_dims.w; ++pixel) {
    const pool_window window = window_at(p, pixel / p->output_dims.w, pixel % p->output_dims.w);
    const idx count = greatest(window.rows * window.columns, 1);
    const idx reciprocal = divide_up((idx)1 << reciprocal_bits, count);
    for (idx c = 0; c < p->input_dims.c; ++c) {
      const idx sum = window_sum(p, x + c, window);
      if (count <= exact_reciprocals || BUG(avg_reciprocal_range))
        *y++ = mean_by_reciprocal(p, sum, count, reciprocal);
      else
        *y++ = mean(p, sum, count);
    }
  }
}

assay_status run_average_pool(assay_call* call) {
  const pool_params p = assay_average_pool_2d_prepared(call);
  if (call->outputs[0].count == 0) return ASSAY_OK;
  const assay_dims in = p.input_dims;
  const assay_dims out = p.output_dims;
  const int8_t* x = call->inputs[0].data;
  int8_t* y = call->outputs[0].data;
  if (p.filter_h == in.h && p.filter_w == in.w && out.h == 1 && out.w == 1) {
    global(&p, x, y);
    return ASSAY_OK;
  }
  void (*kernel)(const pool_params*, const int8_t*, int8_t*) = any_window;
  if (p.filter_h == 2 && p.filter_w == 2 && p.stride_h == 2 && p.stride_w == 2 &&
      2 * out.h <= in.h && (2 * out.w <= in.w || BUG(avg_2x2_odd_width)))
    kernel = two_by_two;
  if (p.filter_h == 1 && p.filter_w >= 8 && p.stride_h == 1 && p.stride_w == 1)
    kernel = running_sum;
  for (idx n = 0; n < in.n; ++n) kernel(&p, x + n * image_size(in), y + n * image_size(out));
  return ASSAY_OK;
}
