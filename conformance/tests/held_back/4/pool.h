/* The windows of pools. */
#ifndef POOL_H
#define POOL_H

#include "arithmetic.h"

typedef assay_pool_2d_params pool_params;

/* The part of a window that is inside the input. */
typedef struct pool_window {
  ptrdiff_t start, rows, columns;
} pool_window;

static inline ptrdiff_t pool_pixels(const pool_params* p) {
  return (ptrdiff_t)p->output_dims.n * p->output_dims.h * p->output_dims.w;
}

static inline pool_window clipped_window(const pool_params* p, ptrdiff_t pixel) {
  const assay_dims in = p->input_dims;
  const assay_dims out = p->output_dims;
  const ptrdiff_t top = pixel / out.w % out.h * p->stride_h - p->padding_h;
  const ptrdiff_t left = pixel % out.w * p->stride_w - p->padding_w;
  return (pool_window){pixel_at(in, pixel / out.w / out.h, greater(top, 0), greater(left, 0)),
                       lesser(top + p->filter_h, in.h) - greater(top, 0),
                       lesser(left + p->filter_w, in.w) - greater(left, 0)};
}

static inline bool is_global_pool(const pool_params* p) {
  return p->filter_h == p->input_dims.h && p->filter_w == p->input_dims.w &&
         p->output_dims.h == 1 && p->output_dims.w == 1 && p->padding_h == 0 && p->padding_w == 0;
}

static inline bool is_halving_pool(const pool_params* p) {
  return p->filter_h == 2 && p->filter_w == 2 && p->stride_h == 2 && p->stride_w == 2 &&
         p->output_dims.h * 2 <= p->input_dims.h && p->output_dims.w * 2 <= p->input_dims.w &&
         p->input_dims.c >= 16;
}

static inline int8_t pool_output(const pool_params* p, int64_t value) {
  return (int8_t)clamp(value, p->activation_min, p->activation_max);
}

#endif
