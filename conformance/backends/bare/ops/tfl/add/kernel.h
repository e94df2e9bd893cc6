#ifndef BARE_TFL_ADD_KERNEL_H
#define BARE_TFL_ADD_KERNEL_H

#include <assay/tfl_add.h>

#include "routines/broadcast.h"

void bare_add(const assay_add_params* params, const bare_row* row);

#endif
