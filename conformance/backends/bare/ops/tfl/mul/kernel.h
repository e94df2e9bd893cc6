#ifndef BARE_TFL_MUL_KERNEL_H
#define BARE_TFL_MUL_KERNEL_H

#include <assay/tfl_mul.h>

#include "routines/broadcast.h"

void bare_mul(const assay_mul_params* params, const bare_row* row);

#endif
