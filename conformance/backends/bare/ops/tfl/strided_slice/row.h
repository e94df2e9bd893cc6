#ifndef BARE_TFL_STRIDED_SLICE_ROW_H
#define BARE_TFL_STRIDED_SLICE_ROW_H

#include <stddef.h>
#include <stdint.h>

/* Sets y[i] = x[i * step] for as many of the first `count` elements as the instruction set does
 * well, and returns that number. Elements have `size` bytes. */
size_t bare_copy_row_wide(uint8_t* y, const uint8_t* x, size_t count, ptrdiff_t step, size_t size);

#endif
