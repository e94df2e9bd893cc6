/* Walks the output of a binary op in rows, which are as long as the shapes allow. */
#ifndef BARE_BROADCAST_H
#define BARE_BROADCAST_H

#include <assay/kit.h>

#include "inline.h"

/* y[i] comes from a[i * a_step] and b[i * b_step]. Steps are 0 or 1, not both 0, and count is not
 * 0. */
typedef struct bare_row {
  const void* a;
  const void* b;
  void* y;
  size_t a_step;
  size_t b_step;
  size_t count;
} bare_row;

/* Neighbouring axes that stretch the same operand. Strides are in elements; 0 if stretched. */
typedef struct bare_run {
  size_t extent;
  size_t index;
  size_t a_stride;
  size_t b_stride;
} bare_run;

/* Enough for every core case. Higher ranks use scratch memory. */
enum { BARE_RUNS_ON_STACK = 6 };

typedef struct bare_broadcast {
  bare_row row;
  size_t size;     /* of an element */
  bare_run* outer; /* the runs outside the row, innermost first */
  bare_run* end;
  bare_run on_stack[BARE_RUNS_ON_STACK];
} bare_broadcast;

/* False if the output is empty or memory is short. */
bool bare_first_row(assay_call* call, bare_broadcast* walk);

/* Moves on as an odometer does. False after the last row. */
BARE_INLINE bool bare_next_row(bare_broadcast* walk) {
  bare_row* row = &walk->row;
  const size_t size = walk->size;
  for (bare_run* run = walk->outer; run != walk->end; ++run) {
    if (++run->index < run->extent) {
      row->a = (const uint8_t*)row->a + run->a_stride * size;
      row->b = (const uint8_t*)row->b + run->b_stride * size;
      row->y = (uint8_t*)row->y + row->count * size;
      return true;
    }
    run->index = 0;
    row->a = (const uint8_t*)row->a - (run->extent - 1) * run->a_stride * size;
    row->b = (const uint8_t*)row->b - (run->extent - 1) * run->b_stride * size;
  }
  return false;
}

#endif
