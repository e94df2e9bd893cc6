/* The taps of a window that fall inside the input, on one axis. */
#ifndef BARE_WINDOW_H
#define BARE_WINDOW_H

#include <assay/layers.h>

#include "inline.h"

typedef struct bare_taps {
  int32_t first;    /* in the filter */
  int32_t position; /* of that tap, in the input */
  int32_t count;    /* a dilated filter may have none */
} bare_taps;

/* The window starts at `start`, which is below `size` and may be negative. Only one that crosses an
 * edge costs a division. */
BARE_INLINE bare_taps bare_taps_inside(int32_t start, int32_t filter, int32_t dilation,
                                       int32_t size) {
  const int32_t first = start < 0 ? (dilation - 1 - start) / dilation : 0;
  const int32_t room = size - start;
  const int32_t end = (filter - 1) * dilation < room ? filter : (room + dilation - 1) / dilation;
  if (first >= end) return (bare_taps){0, 0, 0};
  return (bare_taps){first, start + first * dilation, end - first};
}

BARE_INLINE ptrdiff_t bare_offset_of(const assay_dims* dims, int32_t n, int32_t h, int32_t w) {
  return (((ptrdiff_t)n * dims->h + h) * dims->w + w) * dims->c;
}

/* A window's taps inside the input, and the steps from one to the next. */
typedef struct bare_window {
  int32_t rows;
  int32_t columns;
  ptrdiff_t x_row;
  ptrdiff_t x_column;
  ptrdiff_t w_row;
  ptrdiff_t w_column;
} bare_window;

/* For output row or column i, given the prepared parameters of either convolution. */
#define BARE_ROW_TAPS(p, i)                                                                   \
  bare_taps_inside((i) * (p)->stride_h - (p)->padding_h, (p)->filter_dims.h, (p)->dilation_h, \
                   (p)->input_dims.h)
#define BARE_COLUMN_TAPS(p, i)                                                                \
  bare_taps_inside((i) * (p)->stride_w - (p)->padding_w, (p)->filter_dims.w, (p)->dilation_w, \
                   (p)->input_dims.w)

#endif
