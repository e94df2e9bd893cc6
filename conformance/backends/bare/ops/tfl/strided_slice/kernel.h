#ifndef BARE_TFL_STRIDED_SLICE_KERNEL_H
#define BARE_TFL_STRIDED_SLICE_KERNEL_H

#include <assay/tfl_strided_slice.h>

/* Copies a valid slice of x, whose rank is at most 5 and whose elements have `size` bytes. */
void bare_strided_slice(const assay_strided_slice_params* params, size_t rank, const int32_t* shape,
                        size_t size, const void* x, void* y);

#endif
