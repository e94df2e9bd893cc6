/* The part of a pool's window that lies inside the input. */
#ifndef POOL_WINDOW_H
#define POOL_WINDOW_H

#include <assay/layers.h>

#include "arithmetic.h"

typedef assay_pool_2d_params pool_params;

typedef struct pool_window {
  idx top, left, rows, columns;
} pool_window;

static inline pool_window window_at(const pool_params* p, idx i, idx j) {
  const idx top = i * p->stride_h - p->padding_h;
  const idx left = j * p->stride_w - p->padding_w;
  pool_window window = {.top = greatest(top, 0), .left = greatest(left, 0)};
  window.rows = least(top + p->filter_h, p->input_dims.h) - window.top;
  window.columns = least(left + p->filter_w, p->input_dims.w) - window.left;
  return window;
}

static inline idx image_size(assay_dims dims) { return (idx)dims.h * dims.w * dims.c; }

#endif
