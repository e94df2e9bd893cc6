/* For each word of weights, the patches have a `bare_wide_word` of each pixel. */
#include "dots16.h"
#include "words_dsp.h"

BARE_INLINE int16x2_t pair_at(const int16_t* from) {
  int16x2_t pair;
  memcpy(&pair, from, sizeof pair);
  return pair;
}

BARE_INLINE int16x2_t upper_halves(int16x2_t low, int16x2_t high) {
  int16x2_t pair;
  __asm__("pkhtb %0, %1, %2, asr #16" : "=r"(pair) : "r"(high), "r"(low));
  return pair;
}

void bare_hold_patch16(const int16_t* patch, int32_t depth, int16_t* patches, int index, int held) {
  bare_wide_word* to = (bare_wide_word*)patches + index;
  for (const int16_t* end = patch + depth; patch < end; patch += BARE_WORD, to += held) {
    const int16x2_t first = pair_at(patch);
    const int16x2_t second = pair_at(patch + 2);
    *to = (bare_wide_word){bare_pair_of(first, second), upper_halves(first, second)};
  }
}

BARE_INLINE void dots_as(const int16_t* patches, const int8_t* w, int32_t count, int held,
                         int32_t* to) {
  int32_t sums[BARE_AT_ONCE] = {0};
  bare_add_dots(sums, w, count, (const bare_wide_word*)patches, held);
#pragma GCC unroll 4
  for (int i = 0; i < held; ++i) to[i] = sums[i];
}

void bare_dots16(const int16_t* patches, const int8_t* w, int32_t count, int held, int32_t* sums) {
  if (held == 1) {
    dots_as(patches, w, count, 1, sums);
  } else {
    dots_as(patches, w, count, BARE_AT_ONCE, sums);
  }
}

void bare_channel_dots16(const bare_window* taps, const int16_t* x, const int8_t* w,
                         int32_t* sums) {
  const ptrdiff_t x_column = taps->x_column;
  const ptrdiff_t w_column = taps->w_column;
  int32_t totals[BARE_AT_ONCE] = {0};
  for (ptrdiff_t i = 0; i < taps->rows; ++i) {
    const int16_t* values = x + i * taps->x_row;
    const int8_t* weights = w + i * taps->w_row;
    for (int32_t left = taps->columns; left > 0; --left, values += x_column, weights += w_column) {
      const int16x2_t even = __sxtb16(bare_word_at(weights));
      const int16x2_t odd = bare_odd_elements(bare_word_at(weights));
      totals[0] = __smlabb(pair_at(values), even, totals[0]);
      totals[1] = __smlatb(pair_at(values), odd, totals[1]);
      totals[2] = __smlabt(pair_at(values + 2), even, totals[2]);
      totals[3] = __smlatt(pair_at(values + 2), odd, totals[3]);
    }
  }
#pragma GCC unroll 4
  for (int c = 0; c < BARE_AT_ONCE; ++c) sums[c] = totals[c];
}
