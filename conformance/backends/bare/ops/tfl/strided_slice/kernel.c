#include "kernel.h"

#include <string.h>

#include "region.h"
#include "row.h"

#define GATHER(type) \
  for (ptrdiff_t i = 0; i < count; ++i) ((type*)y)[i] = ((const type*)x)[i * step]

static void copy_elements(void* y, const void* x, ptrdiff_t count, ptrdiff_t step, size_t size) {
  if (step == 1) {
    memcpy(y, x, (size_t)count * size);
    return;
  }
  switch (size) {
    case 1: GATHER(uint8_t); break;
    case 2: GATHER(uint16_t); break;
    case 4: GATHER(uint32_t); break;
    case 8: GATHER(uint64_t); break;
    default:
      for (ptrdiff_t i = 0; i < count; ++i) {
        const ptrdiff_t offset = i * (ptrdiff_t)size;
        memcpy((uint8_t*)y + offset, (const uint8_t*)x + offset * step, size);
      }
  }
}

static void copy_row(uint8_t* y, const uint8_t* x, bare_slice_loop row, size_t size) {
#ifndef BARE_PORTABLE
  const size_t done = bare_copy_row_wide(y, x, row.count, row.step, size);
  if (done == row.count) return;
  y += done * size;
  x += (ptrdiff_t)(done * size) * row.step;
  row.count -= done;
#endif
  copy_elements(y, x, (ptrdiff_t)row.count, row.step, size);
}

void bare_strided_slice(const assay_strided_slice_params* params, size_t rank, const int32_t* shape,
                        size_t size, const void* x, void* y) {
  bare_slice_region region;
  if (!bare_find_slice_region(params, rank, shape, &region)) return;

  const bare_slice_loop* loops = region.loops;
  size_t index[BARE_SLICE_MAX_RANK] = {0};
  const uint8_t* from = (const uint8_t*)x + region.first * size;
  for (uint8_t* to = y;; to += loops[0].count * size) {
    copy_row(to, from, loops[0], size);
    size_t level = 1;
    for (; level < region.depth && ++index[level] == loops[level].count; ++level) {
      index[level] = 0;
      from -= (ptrdiff_t)((loops[level].count - 1) * size) * loops[level].step;
    }
    if (level == region.depth) return;
    from += (ptrdiff_t)size * loops[level].step;
  }
}
