/* Both pools: one walk over the windows, and a kernel for each. */
#ifndef BARE_POOL_H
#define BARE_POOL_H

#include <assay/layers.h>

/* The part of a window that lies inside the input. It is never empty. */
typedef struct bare_pool_window {
  const int8_t* x;
  int32_t rows;
  int32_t columns;
  int32_t row_stride;
  int32_t channels;
  int32_t min;
  int32_t max;
} bare_pool_window;

/* Stores one result for each channel. */
typedef void bare_pool_kernel(const bare_pool_window* window, int8_t* y);

bare_pool_kernel bare_average_of_window;
bare_pool_kernel bare_max_of_window;

void bare_pool(const assay_call* call, const assay_pool_2d_params* p, bare_pool_kernel* kernel);

#endif
