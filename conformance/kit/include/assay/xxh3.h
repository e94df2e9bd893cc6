/* A ready `.digest` for a backend, so that it counts through sweeps itself. Public and stable.
 *
 * It needs xxHash's header (Debian's libxxhash-dev), and no library. It is compiled with your
 * flags, so -O3 -funroll-loops -march=native gives it your machine's vectors. */
#ifndef ASSAY_XXH3_H
#define ASSAY_XXH3_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "assay/kit.h"

/* Not public. Magnitudes have at most 15 bits, and more machines compare signed lanes than unsigned
 * ones. */
static inline void assay_xxh3_settle_nans(const assay_swept_row* row, void* start, size_t count) {
  const int16_t mask = (int16_t)row->magnitude_mask;
  const int16_t greatest = (int16_t)row->greatest_number;
  const uint16_t nan = row->canonical_nan;
  if (row->element_size == 1) {
    uint8_t* lanes = (uint8_t*)start;
    for (size_t i = 0; i < count; ++i) {
      if ((lanes[i] & mask) > greatest) lanes[i] = (uint8_t)nan;
    }
    return;
  }
  /* Most pieces have no NaN, and looking is much cheaper than rewriting. */
  uint16_t* lanes = (uint16_t*)start;
  int16_t most = 0;
  for (size_t i = 0; i < count; ++i) {
    const int16_t magnitude = (int16_t)(lanes[i] & mask);
    if (magnitude > most) most = magnitude;
  }
  if (most <= greatest) return;
  for (size_t i = 0; i < count; ++i) {
    lanes[i] = (int16_t)(lanes[i] & mask) > greatest ? nan : lanes[i];
  }
}

static inline uint64_t assay_xxh3_digest(const assay_swept_row* row) {
  static XXH3_state_t state;
  const size_t piece = 4096; /* lanes: few enough to be in the nearest cache when they are hashed */
  if (row->is_first) XXH3_64bits_reset(&state);
  for (size_t done = 0; done < row->count; done += piece) {
    const size_t count = row->count - done < piece ? row->count - done : piece;
    uint8_t* const start = (uint8_t*)row->lanes + done * row->element_size;
    assay_xxh3_settle_nans(row, start, count);
    XXH3_64bits_update(&state, start, count * row->element_size);
  }
  return XXH3_64bits_digest(&state);
}

#endif
