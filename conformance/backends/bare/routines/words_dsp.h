/* Four i8 elements in a word, and two i16 elements in a pair, for the DSP extension. */
#ifndef BARE_WORDS_DSP_H
#define BARE_WORDS_DSP_H

#include <arm_acle.h>
#include <stdbool.h>
#include <string.h>

#include "inline.h"

/* At any alignment. */
BARE_INLINE int8x4_t bare_word_at(const int8_t* from) {
  int8x4_t word;
  memcpy(&word, from, sizeof word);
  return word;
}

/* The same for fewer than four elements. The others are 0. */
BARE_INLINE int8x4_t bare_short_word_at(const int8_t* from, int32_t count) {
  uint32_t word = (uint8_t)from[0];
  if (count > 1) word |= (uint32_t)(uint8_t)from[1] << 8;
  if (count > 2) word |= (uint32_t)(uint8_t)from[2] << 16;
  return (int8x4_t)word;
}

/* ACLE has no intrinsic for this, and gcc does not fold a rotation into the next two. */
BARE_INLINE int16x2_t bare_pair_of(int32_t low, int32_t high) {
  int16x2_t pair;
  __asm__("pkhbt %0, %1, %2, lsl #16" : "=r"(pair) : "r"(low), "r"(high));
  return pair;
}

/* Elements 1 and 3. __sxtb16 gives 0 and 2. */
BARE_INLINE int16x2_t bare_odd_elements(int8x4_t word) {
  int16x2_t pair;
  __asm__("sxtb16 %0, %1, ror #8" : "=r"(pair) : "r"(word));
  return pair;
}

BARE_INLINE int16x2_t bare_odd_elements_plus(int16x2_t offsets, int8x4_t word) {
  int16x2_t pair;
  __asm__("sxtab16 %0, %1, %2, ror #8" : "=r"(pair) : "r"(offsets), "r"(word));
  return pair;
}

enum { BARE_WORD = 4 };

/* The four elements of a word, in 16 bits each. */
typedef struct bare_wide_word {
  int16x2_t even;
  int16x2_t odd;
} bare_wide_word;

BARE_INLINE void bare_add_products(int32_t* sums, int8x4_t weights, const bare_wide_word* x,
                                   int pixels) {
  const int16x2_t even = __sxtb16(weights);
  const int16x2_t odd = bare_odd_elements(weights);
#pragma GCC unroll 4
  for (int i = 0; i < pixels; ++i)
    sums[i] = __smlad(x[i].odd, odd, __smlad(x[i].even, even, sums[i]));
}

/* Of one channel's weights and the interleaved patches of some pixels. Returns the next weights. */
BARE_INLINE const int8_t* bare_add_dots(int32_t* sums, const int8_t* w, int32_t depth,
                                        const bare_wide_word* x, int pixels) {
  for (const int8_t* end = w + (depth & -BARE_WORD); w != end; w += BARE_WORD, x += pixels)
    bare_add_products(sums, bare_word_at(w), x, pixels);
  if (depth % BARE_WORD != 0) {
    bare_add_products(sums, bare_short_word_at(w, depth % BARE_WORD), x, pixels);
    w += depth % BARE_WORD;
  }
  return w;
}

/* Without an activation, or with one that the zero point makes idle, SSAT does the clamping. */
BARE_INLINE bool bare_spans_i8(int32_t min, int32_t max) {
  return min == INT8_MIN && max == INT8_MAX;
}

#endif
