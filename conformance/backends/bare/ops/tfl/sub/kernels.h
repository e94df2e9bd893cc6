/* SUB on one row. */
#ifndef BARE_TFL_SUB_KERNELS_H
#define BARE_TFL_SUB_KERNELS_H

#include <assay/tfl_sub.h>

#include "routines/broadcast.h"

typedef void bare_sub_kernel(const assay_sub_params* params, const bare_row* row);

bare_sub_kernel bare_sub_i8;
bare_sub_kernel bare_sub_ui8;
bare_sub_kernel bare_sub_i16;
bare_sub_kernel bare_sub_power_of_two;
bare_sub_kernel bare_sub_i32;
bare_sub_kernel bare_sub_i64;
bare_sub_kernel bare_sub_f32;

#endif
