#include <stdlib.h>

#include "arithmetic.h"
#include "bugs.h"
#include "kernels.h"

enum { LEVELS = 256, LANES = 16 };

typedef struct softmax_layer {
  const assay_softmax_params* p;
  const int32_t* table; /* of weights by distance below the maximum, or NULL */
} softmax_layer;

typedef struct normalizer {
  int32_t reciprocal;
  int32_t shift;
} normalizer;

static int32_t exponential(int32_t a) {
  static const int32_t factors[] = {1672461947, 1302514674, 790015084, 290630308,
                                    39332535,   720401,     242};
  if (a == 0) return INT32_MAX;
  const int32_t t = (a & 0xffffff) - (1 << 24);
  const int32_t u = 32 * t + (1 << 28);
  const int32_t u2 = doubling_high(u, u);
  const int32_t higher = rounding_shift(doubling_high(u2, u2), 2) + doubling_high(u2, u);
  const int32_t g = rounding_shift(doubling_high(higher, 715827883) + u2, 1);
  int32_t y = 1895147668 + doubling_high(1895147668, u + g);
  for (int k = 0; k < 7; ++k) {
    if ((t - a) >> (24 + k) & 1) y = doubling_high(y, factors[k]);
  }
  return y;
}

static int32_t compute_weight(const assay_softmax_params* p, int32_t distance) {
  if (-distance < p->diff_min) return 0;
  return exponential(doubling_high(-distance * ((int64_t)1 << p->shift), p->multiplier));
}

static const int32_t* weight_table(const assay_softmax_params* p) {
  static int32_t table[LEVELS];
  static assay_softmax_params last;
  const bool same_shift = bug(softmax_table_ignores_shift) || last.shift == p->shift;
  if (last.multiplier != p->multiplier || !same_shift) {
    for (int32_t distance = 0; distance < LEVELS; ++distance)
      table[distance] = compute_weight(p, distance);
    last = *p;
  }
  return table;
}

static int32_t weight(const softmax_layer* l, int32_t distance) {
  distance = max32(distance, 0);
  return l->table ? l->table[distance] : compute_weight(l->p, distance);
}

static normalizer normalizer_of(int64_t total) {
  /* From 2^28 on, every result is -128. */
  const int32_t sum = total > 1 << 28 ? 1 << 28 : max32((int32_t)total, 1);
  int32_t bits = 1;
  while (sum >> bits) ++bits;
  const int32_t h = sum << (31 - bits);
  int32_t y = 1515870810 + doubling_high(h, -1010580540);
  for (int step = 0; step < 3; ++step) y += 4 * doubling_high(y, (1 << 29) - doubling_high(h, y));
  const normalizer result = {y > INT32_MAX / 2 ? INT32_MAX : 2 * y, bits + 3};
  return result;
}

static int8_t share(normalizer n, int32_t of) {
  return clamp8(rounding_shift(doubling_high(n.reciprocal, of), n.shift) - 128, INT8_MIN, INT8_MAX);
}

static void two_class_row(const softmax_layer* l, const int8_t* x, int8_t* y) {
  const int32_t gap = bug(softmax_two_class_gap_i8) ? (int8_t)(x[0] - x[1]) : x[0] - x[1];
  const int32_t greater = weight(l, 0);
  const int32_t lesser = weight(l, abs(gap));
  const normalizer n = normalizer_of(rounding_shift(greater, 12) + rounding_shift(lesser, 12));
  const bool second_wins = x[1] > x[0];
  y[second_wins] = share(n, greater);
  y[!second_wins] = share(n, lesser);
}

static int64_t sum_by_histogram(const softmax_layer* l, const int8_t* x, int32_t greatest) {
  int32_t counts[LEVELS] = {0};
  for (int32_t i = 0; i < l->p->row_size; ++i) ++counts[x[i] + 128];
  int64_t sum = 0;
  for (int32_t k = 0; k < LEVELS; ++k) {
    const int64_t count = bug(softmax_histogram_u8) ? (uint8_t)counts[k] : counts[k];
    sum += count * rounding_shift(weight(l, greatest + 128 - k), 12);
  }
  return sum;
}

static void general_row(const softmax_layer* l, const int8_t* x, int8_t* y) {
  const int32_t size = l->p->row_size;
  const int32_t searched =
      bug(softmax_max_skips_tail) && size > LANES ? size / LANES * LANES : size;
  int32_t greatest = INT8_MIN;
  for (int32_t i = 0; i < searched; ++i) greatest = max32(greatest, x[i]);
  int64_t sum = 0;
  if (size >= LEVELS) {
    sum = sum_by_histogram(l, x, greatest);
  } else {
    for (int32_t i = 0; i < size; ++i) sum += rounding_shift(weight(l, greatest - x[i]), 12);
  }
  const normalizer n = normalizer_of(sum);
  for (int32_t i = 0; i < size; ++i) y[i] = share(n, weight(l, greatest - x[i]));
}

void softmax_s8(const assay_softmax_params* p, const int8_t* x, int8_t* y) {
  const softmax_layer layer = {p, p->rows * p->row_size >= LEVELS ? weight_table(p) : NULL};
  const bool has_two_classes = p->row_size == 2 && p->rows >= LANES;
  for (int32_t row = 0; row < p->rows; ++row, x += p->row_size, y += p->row_size)
    (has_two_classes ? two_class_row : general_row)(&layer, x, y);
}
