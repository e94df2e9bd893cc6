/* The elements that a slice takes, as nested loops over the flat input. */
#ifndef BARE_TFL_STRIDED_SLICE_REGION_H
#define BARE_TFL_STRIDED_SLICE_REGION_H

#include <assay/tfl_strided_slice.h>

enum { BARE_SLICE_MAX_RANK = 5 };

typedef struct bare_slice_loop {
  size_t count;
  ptrdiff_t step; /* in elements */
} bare_slice_loop;

typedef struct bare_slice_region {
  size_t first;
  size_t depth;                               /* at least 1 */
  bare_slice_loop loops[BARE_SLICE_MAX_RANK]; /* innermost first */
} bare_slice_region;

/* False if the slice is empty. */
bool bare_find_slice_region(const assay_strided_slice_params* params, size_t rank,
                            const int32_t* shape, bare_slice_region* region);

#endif
