/* Fixed-point and index arithmetic that the kernels share. */
#ifndef ARITHMETIC_H
#define ARITHMETIC_H

#include <assay/layers.h>

static inline ptrdiff_t lesser(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }
static inline ptrdiff_t greater(ptrdiff_t a, ptrdiff_t b) { return a > b ? a : b; }
static inline ptrdiff_t divide_up(ptrdiff_t a, ptrdiff_t b) { return (a + b - 1) / b; }

static inline int32_t clamp(int64_t x, int32_t min, int32_t max) {
  if (x < min) x = min;
  return (int32_t)(x > max ? max : x);
}

static inline int32_t high_product(int64_t a, int32_t b) {
  return (int32_t)((a * b + (1 << 30)) >> 31);
}

/* Ties go away from zero. */
static inline int32_t rounding_shift(int64_t x, int32_t bits) {
  const int64_t half = ((int64_t)1 << bits) >> 1;
  return (int32_t)(x < 0 ? -((half - x) >> bits) : (x + half) >> bits);
}

/* x * multiplier * 2^(shift - 31), rounded twice. */
static inline int32_t rescale(int64_t x, int32_t multiplier, int32_t shift) {
  if (shift > 0) return high_product(x * ((int64_t)1 << shift), multiplier);
  return rounding_shift(high_product(x, multiplier), -shift);
}

/* Adds the output's zero point and clamps, for any kind of parameters. */
#define ACTIVATE(p, x) \
  ((int8_t)clamp((int64_t)(x) + (p)->output_offset, (p)->activation_min, (p)->activation_max))

static inline int64_t bias_at(const int32_t* bias, ptrdiff_t c) { return bias ? bias[c] : 0; }

static inline int64_t dot(const int8_t* x, int32_t offset, const int8_t* w, ptrdiff_t count) {
  int64_t sum = 0;
  for (ptrdiff_t i = 0; i < count; ++i) sum += (int64_t)(x[i] + offset) * w[i];
  return sum;
}

static inline int64_t sum_of(const int8_t* x, ptrdiff_t count) {
  int64_t sum = 0;
  for (ptrdiff_t i = 0; i < count; ++i) sum += x[i];
  return sum;
}

/* The offset of a pixel's first channel. */
static inline ptrdiff_t pixel_at(assay_dims dims, ptrdiff_t n, ptrdiff_t row, ptrdiff_t column) {
  return ((n * dims.h + row) * dims.w + column) * dims.c;
}

static inline bool is_inside(assay_dims dims, ptrdiff_t row, ptrdiff_t column) {
  return row >= 0 && row < dims.h && column >= 0 && column < dims.w;
}

/* FNV-1a, for the keys of caches. */
static inline uint64_t fingerprint(const void* data, size_t size) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (size_t i = 0; i < size; ++i) hash = (hash ^ ((const uint8_t*)data)[i]) * 0x100000001b3U;
  return hash;
}

#endif
