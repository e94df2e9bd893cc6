/* The constants of EXP, and REC, from docs/ops/tfl.softmax.md. */
#ifndef BARE_TFL_SOFTMAX_FIXED_POINT_H
#define BARE_TFL_SOFTMAX_FIXED_POINT_H

#include "routines/rescale.h"

/* An exponent has 26 bits of fraction, and the other constants 31. */
enum {
  BARE_QUARTER = 1 << 24,
  BARE_QUARTER_BITS = 7,
  BARE_EIGHTH = 1 << 28,
  BARE_THIRD = 715827883,
  BARE_EXP_OF_MINUS_EIGHTH = 1895147668,
  BARE_SUM_BITS = 12,     /* that a row's sum has above its point */
  BARE_LONG_SUM = 1 << 28 /* from which no lane has half a step */
};

/* For 1, 2, 4 ... 64 quarters. */
static const int32_t bare_exp_of_minus_quarters[BARE_QUARTER_BITS] = {
    1672461947, 1302514674, 790015084, 290630308, 39332535, 720401, 242};

/* The ratio that turns an exponential into 256ths of the row's sum. Its shift is negative. */
typedef struct bare_reciprocal {
  int32_t multiplier;
  int32_t shift;
} bare_reciprocal;

/* Newton's method on the sum brought into [1/2, 1), with 29 bits of fraction. Only the last
 * doubling can saturate. */
BARE_INLINE bare_reciprocal bare_reciprocal_of(int32_t sum) {
  if (sum >= BARE_LONG_SUM) return (bare_reciprocal){0, -1};
  const int zeros = __builtin_clz((uint32_t)sum);
  const int32_t half = bare_shift_left(sum, zeros - 1);
  int32_t y = 1515870810 + bare_high_product(half, -1010580540);
  for (int step = 0; step < 3; ++step)
    y += 4 * bare_high_product(y, (INT32_C(1) << 29) - bare_high_product(half, y));
  return (bare_reciprocal){y > INT32_MAX / 2 ? INT32_MAX : 2 * y, zeros - 35};
}

#endif
