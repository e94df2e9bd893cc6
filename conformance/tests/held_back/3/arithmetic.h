/* Integer helpers. Sums are unsigned, since only a whole one is sure to fit. */
#ifndef ARITHMETIC_H
#define ARITHMETIC_H

#include <stddef.h>
#include <stdint.h>

typedef ptrdiff_t idx;

static inline idx least(idx a, idx b) { return a < b ? a : b; }
static inline idx greatest(idx a, idx b) { return a > b ? a : b; }
static inline idx divide_up(idx a, idx b) { return (a + b - 1) / b; }
static inline int8_t clamp(idx x, idx min, idx max) { return (int8_t)least(greatest(x, min), max); }

static inline int32_t doubling_high(int64_t a, int32_t b) {
  return (int32_t)((a * b + (1 << 30)) >> 31);
}

static inline int32_t rounding_shift(int64_t x, int32_t bits) {
  const int64_t half = ((int64_t)1 << bits) >> 1;
  return (int32_t)(x < 0 ? -((half - x) >> bits) : (x + half) >> bits);
}

static inline int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  if (shift > 0) return doubling_high((int32_t)((uint32_t)x << shift), multiplier);
  return rounding_shift(doubling_high(x, multiplier), -shift);
}

/* `p` is the parameters of any op with an output offset and activation bounds. */
#define REQUANTIZE(p, sum, multiplier, shift)                                                      \
  clamp((idx)rescale((int32_t)(sum), multiplier, shift) + (p)->output_offset, (p)->activation_min, \
        (p)->activation_max)

static inline uint32_t dot(const int8_t* x, const int8_t* w, idx count) {
  uint32_t sum = 0;
  idx i = 0;
  for (; i + 16 <= count; i += 16) {
    for (idx lane = 0; lane < 16; ++lane) sum += (uint32_t)(x[i + lane] * w[i + lane]);
  }
  for (; i < count; ++i) sum += (uint32_t)(x[i] * w[i]);
  return sum;
}

static inline uint32_t sum_of(const int8_t* x, idx count) {
  int64_t sum = 0;
  for (idx i = 0; i < count; ++i) sum += x[i];
  return (uint32_t)sum;
}

/* FNV-1a. */
static inline uint64_t fingerprint(const int8_t* x, idx count) {
  uint64_t hash = UINT64_C(14695981039346656037);
  for (idx i = 0; i < count; ++i) hash = (hash ^ (uint8_t)x[i]) * UINT64_C(1099511628211);
  return hash;
}

#endif
