/* Internal: what host/trace.c or proof/route.c gives the port. */
#ifndef ASSAY_TRACE_H
#define ASSAY_TRACE_H

#include "assay/kit.h"

/* It is null in a program with neither. */
size_t assay_take_trace(void* context, const int64_t** numbers) __attribute__((weak));

#endif
