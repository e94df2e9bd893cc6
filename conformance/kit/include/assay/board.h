/* A backend as firmware for one of QEMU's boards, for `assay run --backend qemu:TARGET:FILE.elf`.
 * Public and stable. `assay init` writes a project that builds one. */
#ifndef ASSAY_BOARD_H
#define ASSAY_BOARD_H

#include "assay/kit.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Serves until the host is gone, and returns an exit status for main. It takes all the heap that
 * is left and the MPU or PMP, runs kernels on a stack of their own, and reports their faults. */
int assay_serve_board(const assay_backend* backend);

#ifdef __cplusplus
}
#endif

#endif
