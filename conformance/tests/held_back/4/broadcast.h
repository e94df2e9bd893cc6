/* The shapes of a binary op, with like neighbouring axes merged. */
#ifndef BROADCAST_H
#define BROADCAST_H

#include <assay/kit.h>

enum { most_axes = 16 };

typedef enum repeated { repeats_neither, repeats_a, repeats_b } repeated;

/* Axis 0 is the innermost. There is always at least one. */
typedef struct broadcast {
  int rank;
  ptrdiff_t extents[most_axes];
  repeated repeats[most_axes];
} broadcast;

broadcast merge_axes(const assay_call* call, bool merges_opposites);

/* Where an operand's part of an innermost row starts. */
ptrdiff_t row_start(const broadcast* shape, ptrdiff_t row, repeated operand);

#endif
