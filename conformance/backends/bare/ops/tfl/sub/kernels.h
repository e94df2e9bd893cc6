/* SUB on one row. */
#ifndef BARE_TFL_SUB_KERNELS_H
#define BARE_TFL_SUB_KERNELS_H

#include <assay/tfl_sub.h>

/* y[i] = a[i * a_step] - b[i * b_step]. Steps are 0 or 1, not both 0, and count is not 0. */
typedef struct bare_sub_row {
  const void* a;
  const void* b;
  void* y;
  size_t a_step;
  size_t b_step;
  size_t count;
} bare_sub_row;

typedef void bare_sub_kernel(const assay_sub_params* params, const bare_sub_row* row);

bare_sub_kernel bare_sub_i8;
bare_sub_kernel bare_sub_ui8;
bare_sub_kernel bare_sub_i16;
bare_sub_kernel bare_sub_power_of_two;
bare_sub_kernel bare_sub_i32;
bare_sub_kernel bare_sub_i64;
bare_sub_kernel bare_sub_f32;

#endif
