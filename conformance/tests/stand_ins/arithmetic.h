/* What the stand-ins for other people's libraries share. They have only the libraries' interfaces.
 */
#ifndef STAND_IN_ARITHMETIC_H
#define STAND_IN_ARITHMETIC_H

#include <stdint.h>

static inline int32_t rescaled(int64_t x, int32_t multiplier, int32_t shift) {
  const int32_t right = shift < 0 ? -shift : 0;
  const int64_t high = (x * (INT64_C(1) << (shift + right)) * multiplier + (1 << 30)) >> 31;
  const int64_t half = (INT64_C(1) << right) >> 1;
  return (int32_t)(high < 0 ? -((half - high) >> right) : (high + half) >> right);
}

static inline int32_t clamped(int32_t x, int32_t least, int32_t greatest) {
  if (x < least) return least;
  return x > greatest ? greatest : x;
}

#endif
