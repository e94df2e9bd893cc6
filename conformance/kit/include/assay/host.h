/* A backend as a POSIX program, for `assay run --backend exec:PROGRAM`. Public and stable. */
#ifndef ASSAY_HOST_H
#define ASSAY_HOST_H

#include "assay/kit.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Serves on standard input and output, and returns an exit status for main. Standard output is the
 * link, so print to standard error. Buffers lie between protected pages, which catches reads
 * outside them too, and inputs are read-only. */
int assay_serve_stdio(const assay_backend* backend);

#ifdef __cplusplus
}
#endif

#endif
