/* The softmax, with a table of exponentials for long rows. */
#include <assay/tfl_softmax.h>

#include "arithmetic.h"
#include "bugs.h"
#include "kernels.h"

typedef struct normalizer {
  int32_t reciprocal, shift;
} normalizer;

static int32_t exponential(int32_t a) {
  static const int32_t factors[] = {1672461947, 1302514674, 790015084, 290630308,
                                    39332535,   720401,     242};
  if (a == 0) return INT32_MAX;
  const int32_t t = (a & 0xffffff) - (1 << 24);
  const int32_t u = 32 * t + (1 << 28);
  const int32_t u2 = high_product(u, u);
  const int32_t upper_terms = rounding_shift(high_product(u2, u2), 2) + high_product(u2, u);
  const int32_t g = rounding_shift(high_product(upper_terms, 715827883) + u2, 1);
  int32_t y = 1895147668 + high_product(1895147668, u + g);
  for (int k = 0; k < 7; ++k) {
    if ((t - a) >> (24 + k) & 1) y = high_product(y, factors[k]);
  }
  return y;
}

/* Of an element that is `distance` below its row's greatest. */
static int32_t weight_at(const assay_softmax_params* p, int32_t distance) {
  return -distance < p->diff_min ? 0 : exponential(rescale(-distance, p->multiplier, p->shift));
}

static normalizer normalizer_of(int64_t total) {
  /* From 2^28 on every result is -128. */
  const int32_t sum = clamp(total, 1, 1 << 28);
  int32_t bits = 1;
  while (sum >> bits) ++bits;
  const int32_t h = sum << (31 - bits);
  int32_t y = 1515870810 + high_product(h, -1010580540);
  for (int step = 0; step < 3; ++step) y += 4 * high_product(y, (1 << 29) - high_product(h, y));
  return (normalizer){y > INT32_MAX / 2 ? INT32_MAX : 2 * y, bits + 3};
}

static int8_t share_of(normalizer by, int32_t weight) {
  return (int8_t)lesser(rounding_shift(high_product(by.reciprocal, weight), by.shift) - 128, 127);
}

static int32_t greatest_of(const int8_t* x, ptrdiff_t count) {
  ptrdiff_t greatest = INT8_MIN;
  for (ptrdiff_t i = 0; i < count; ++i) greatest = greater(greatest, x[i]);
  return (int32_t)greatest;
}

static const int32_t* weight_table(const assay_softmax_params* p) {
  static int32_t table[256];
  static int32_t multiplier;
  static int32_t shift;
  if (multiplier != p->multiplier ||
      (shift != p->shift && !BUG(softmax_table_cache_ignores_shift))) {
    for (int32_t distance = 0; distance < 256; ++distance) table[distance] = weight_at(p, distance);
    multiplier = p->multiplier;
    shift = p->shift;
  }
  return table;
}

static int64_t histogram_sum(const int32_t* table, const int8_t* x, ptrdiff_t count,
                             int32_t greatest) {
  uint32_t histogram[256] = {0};
  for (ptrdiff_t i = 0; i < count; ++i) ++histogram[(uint8_t)(greatest - x[i])];
  int64_t sum = 0;
  for (int distance = 0; distance < 256; ++distance) {
    const int64_t times =
        BUG(softmax_histogram_u8) ? (uint8_t)histogram[distance] : histogram[distance];
    sum += times * rounding_shift(table[distance], 12);
  }
  return sum;
}

static void long_row(const int32_t* table, const int8_t* x, int8_t* y, ptrdiff_t count) {
  const int32_t greatest =
      greatest_of(x, BUG(softmax_maximum_skips_tail) ? count / 16 * 16 : count);
  int64_t sum = 0;
  if (count >= 256) {
    sum = histogram_sum(table, x, count, greatest);
  } else {
    for (ptrdiff_t i = 0; i < count; ++i)
      sum += rounding_shift(table[(uint8_t)(greatest - x[i])], 12);
  }
  const normalizer by = normalizer_of(sum);
  for (ptrdiff_t i = 0; i < count; ++i) y[i] = share_of(by, table[(uint8_t)(greatest - x[i])]);
}

static void two_class_row(const assay_softmax_params* p, const int8_t* x, int8_t* y) {
  const int32_t lead = BUG(softmax_two_class_difference_i8) ? (int8_t)(x[1] - x[0]) : x[1] - x[0];
  const int32_t weight = weight_at(p, lead < 0 ? -lead : lead);
  const normalizer by = normalizer_of((1 << 19) + rounding_shift(weight, 12));
  y[lead > 0] = share_of(by, INT32_MAX);
  y[lead <= 0] = share_of(by, weight);
}

static void short_row(const assay_softmax_params* p, const int8_t* x, int8_t* y) {
  const int32_t greatest = greatest_of(x, p->row_size);
  int64_t sum = 0;
  for (ptrdiff_t i = 0; i < p->row_size; ++i)
    sum += rounding_shift(weight_at(p, greatest - x[i]), 12);
  const normalizer by = normalizer_of(sum);
  for (ptrdiff_t i = 0; i < p->row_size; ++i) y[i] = share_of(by, weight_at(p, greatest - x[i]));
}

assay_status run_softmax(assay_call* call) {
  const assay_softmax_params p = assay_softmax_prepared(call);
  if (call->outputs[0].count == 0) return ASSAY_OK;
  const int8_t* x = call->inputs[0].data;
  int8_t* y = call->outputs[0].data;
  for (int32_t row = 0; row < p.rows; ++row, x += p.row_size, y += p.row_size) {
    if (p.row_size >= 64)
      long_row(weight_table(&p), x, y, p.row_size);
    else if (p.row_size == 2 && p.rows >= 8)
      two_class_row(&p, x, y);
    else
      short_row(&p, x, y);
  }
  return ASSAY_OK;
}
