/* Fixed-point arithmetic that the kernels share. Sums are unsigned, so that parts may wrap. */
#ifndef QUANT_H
#define QUANT_H

#include <stddef.h>
#include <stdint.h>

static inline int32_t min32(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t max32(int32_t a, int32_t b) { return a > b ? a : b; }
static inline int32_t ceil_div(int32_t a, int32_t b) { return a / b + (a % b > 0); }

/* The offset of an element, for pointer arithmetic. */
static inline ptrdiff_t at(int32_t index, int32_t pitch) { return (ptrdiff_t)index * pitch; }

static inline int8_t clamp8(int64_t x, int32_t min, int32_t max) {
  if (x < min) x = min;
  return (int8_t)(x > max ? max : x);
}

/* x * multiplier * 2^(shift - 31), rounded twice. */
static inline int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int32_t right = max32(-shift, 0);
  const int32_t shifted = (int32_t)(uint32_t)((uint64_t)x << max32(shift, 0));
  const int64_t high = ((int64_t)shifted * multiplier + (1 << 30)) >> 31;
  const int64_t half = ((int64_t)1 << right) >> 1;
  return (int32_t)(high < 0 ? -((half - high) >> right) : (high + half) >> right);
}

static inline int8_t requantize(uint32_t sum, int32_t multiplier, int32_t shift, int32_t offset,
                                int32_t min, int32_t max) {
  return clamp8((int64_t)rescale((int32_t)sum, multiplier, shift) + offset, min, max);
}

static inline uint32_t dot(const int8_t* x, const int8_t* w, int32_t count) {
  uint32_t sum = 0;
  int32_t i = 0;
  for (; i + 16 <= count; i += 16) {
    for (int32_t lane = 0; lane < 16; ++lane) sum += (uint32_t)(x[i + lane] * w[i + lane]);
  }
  for (; i < count; ++i) sum += (uint32_t)(x[i] * w[i]);
  return sum;
}

static inline uint32_t sum_of(const int8_t* x, int32_t count) {
  int64_t sum = 0;
  for (int32_t i = 0; i < count; ++i) sum += x[i];
  return (uint32_t)sum;
}

static inline uint32_t bias_of(const int32_t* bias, int32_t channel) {
  return bias ? (uint32_t)bias[channel] : 0;
}

/* FNV-1a, for the keys of caches. */
static inline uint64_t fingerprint(const void* data, size_t size) {
  const uint8_t* bytes = data;
  uint64_t hash = UINT64_C(14695981039346656037);
  for (size_t i = 0; i < size; ++i) hash = (hash ^ bytes[i]) * UINT64_C(1099511628211);
  return hash;
}

#endif
