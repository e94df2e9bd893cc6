#ifndef BARE_TFL_SUB_BROADCAST_H
#define BARE_TFL_SUB_BROADCAST_H

#include "kernels.h"

/* Runs the kernel on each row of the output, with rows as long as the shapes allow. */
void bare_sub_broadcast(assay_call* call, bare_sub_kernel* kernel, const assay_sub_params* params);

#endif
