/* The shapes of a binary op, with neighbouring axes merged where they broadcast alike. */
#ifndef BROADCAST_H
#define BROADCAST_H

#include <assay/kit.h>

#include "arithmetic.h"

enum { max_merged_axes = 32, table_worthwhile = 512, vector_worthwhile = 32 };

/* Axis 0 is the innermost, and makes a row. A step is 0 where its operand is repeated. */
typedef struct broadcast {
  idx axes, count;
  idx extents[max_merged_axes];
  idx steps[2][max_merged_axes];
} broadcast;

broadcast merge_axes(const assay_call* call);
idx row_start(const broadcast* shape, int operand, idx row);

static inline bool is_flat(const broadcast* shape) {
  return shape->axes == 1 && shape->steps[0][0] && shape->steps[1][0];
}

/* The operand that is constant along a row, or -1. */
static inline int column_operand(const broadcast* shape) {
  if (shape->steps[0][0] == 0) return 0;
  return shape->steps[1][0] == 0 ? 1 : -1;
}

#endif
