/* The kernels of the microcontroller backends. sources.cmake chooses their variant. */
#ifndef BARE_OPS_H
#define BARE_OPS_H

#include <assay/kit.h>

extern const assay_op bare_ops[];
extern const size_t bare_op_count;

#endif
