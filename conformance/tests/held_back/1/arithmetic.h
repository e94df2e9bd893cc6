/* Fixed-point helpers. Accumulators are unsigned, since only a whole sum is sure to fit. */
#ifndef ARITHMETIC_H
#define ARITHMETIC_H

#include <stddef.h>
#include <stdint.h>

static inline int32_t min32(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t max32(int32_t a, int32_t b) { return a > b ? a : b; }

/* The position of an element in a row-major matrix. */
static inline ptrdiff_t at(ptrdiff_t row, ptrdiff_t pitch, ptrdiff_t column) {
  return row * pitch + column;
}

static inline int8_t clamp8(int64_t x, int32_t least, int32_t greatest) {
  if (x < least) x = least;
  return (int8_t)(x > greatest ? greatest : x);
}

static inline int32_t doubling_high(int64_t a, int32_t b) {
  return (int32_t)((a * b + (1 << 30)) >> 31);
}

static inline int32_t rounding_shift(int64_t x, int32_t bits) {
  const int64_t half = ((int64_t)1 << bits) >> 1;
  return (int32_t)(x < 0 ? -((half - x) >> bits) : (x + half) >> bits);
}

static inline int64_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int64_t raised = x * ((int64_t)1 << max32(shift, 0));
  return rounding_shift(doubling_high(raised, multiplier), max32(-shift, 0));
}

static inline uint32_t dot(const int8_t* a, const int8_t* b, int32_t length) {
  uint32_t sum = 0;
  int32_t i = 0;
  for (; i + 16 <= length; i += 16) {
    int32_t block = 0;
    for (int32_t lane = 0; lane < 16; ++lane) block += a[i + lane] * b[i + lane];
    sum += (uint32_t)block;
  }
  for (; i < length; ++i) sum += (uint32_t)(a[i] * b[i]);
  return sum;
}

#endif
