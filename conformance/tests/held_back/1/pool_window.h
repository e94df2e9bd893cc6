#ifndef POOL_WINDOW_H
#define POOL_WINDOW_H

#include <assay/layers.h>

#include "arithmetic.h"

/* The part of a window that lies inside the input; `bottom` and `right` are exclusive. */
typedef struct pool_window {
  int32_t top;
  int32_t bottom;
  int32_t left;
  int32_t right;
} pool_window;

static inline pool_window window_at(const assay_pool_2d_params* p, int32_t i, int32_t j) {
  const int32_t top = i * p->stride_h - p->padding_h;
  const int32_t left = j * p->stride_w - p->padding_w;
  const pool_window window = {max32(top, 0), min32(top + p->filter_h, p->input_dims.h),
                              max32(left, 0), min32(left + p->filter_w, p->input_dims.w)};
  return window;
}

static inline bool is_2x2_stride_2(const assay_pool_2d_params* p) {
  return p->filter_h == 2 && p->filter_w == 2 && p->stride_h == 2 && p->stride_w == 2;
}

#endif
