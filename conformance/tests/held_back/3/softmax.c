/* SOFTMAX, in gemmlowp's fixed point. */
#include <assay/tfl_softmax.h>

#include "arithmetic.h"
#include "bugs.h"
#include "kernels.h"

enum { table_worthwhile = 256, blocked_row = 64, histogram_row = 512, saturated_sum = 1 << 28 };

typedef struct softmax {
  assay_softmax_params p;
  const int32_t* table; /* of weights, or NULL */
} softmax;

static int32_t exponential(int32_t a) {
  static const int32_t factors[] = {1672461947, 1302514674, 790015084, 290630308,
                                    39332535,   720401,     242};
  if (a == 0) return INT32_MAX;
  const int32_t t = (a & 0xffffff) - (1 << 24);
  const int32_t u = 32 * t + (1 << 28);
  const int32_t u2 = doubling_high(u, u);
  const int32_t upper = rounding_shift(doubling_high(u2, u2), 2) + doubling_high(u2, u);
  const int32_t g = rounding_shift(doubling_high(upper, 715827883) + u2, 1);
  int32_t y = 1895147668 + doubling_high(1895147668, u + g);
  for (int k = 0; k < 7; ++k) {
    if ((t - a) >> (24 + k) & 1) y = doubling_high(y, factors[k]);
  }
  return y;
}

static int32_t reciprocal(int32_t h) {
  int32_t y = 1515870810 + doubling_high(h, -1010580540);
  for (int step = 0; step < 3; ++step) y += 4 * doubling_high(y, (1 << 29) - doubling_high(h, y));
  return y > INT32_MAX / 2 ? INT32_MAX : 2 * y;
}

static int32_t compute_weight(const assay_softmax_params* p, int32_t distance) {
  if (-distance < p->diff_min) return 0;
  return exponential(doubling_high(-distance * ((int64_t)1 << p->shift), p->multiplier));
}

static const int32_t* weight_table(const assay_softmax_params* p) {
  static int32_t table[256];
  static assay_softmax_params key;
  if (key.multiplier != p->multiplier ||
      (key.shift != p->shift && !BUG(softmax_table_cache_shift))) {
    for (int32_t distance = 0; distance < 256; ++distance)
      table[distance] = compute_weight(p, distance);
    key = *p;
  }
  return table;
}

/* Of an element this far below the greatest of its row. */
static int32_t weight(const softmax* op, idx distance) {
  return op->table ? op->table[(uint8_t)distance] : compute_weight(&op->p, (uint8_t)distance);
}

static idx row_max(const int8_t* x, idx size) {
  if (BUG(softmax_max_tail) && size > blocked_row) size &= ~(idx)15;
  idx max = INT8_MIN;
  for (idx i = 0; i < size; ++i) max = greatest(max, x[i]);
  return max;
}

static int64_t row_sum(const softmax* op, const int8_t* x, idx max) {
  int64_t sum = 0;
  if (op->p.row_size < histogram_row) {
    for (idx i = 0; i < op->p.row_size; ++i) sum += rounding_shift(weight(op, max - x[i]), 12);
    return sum;
  }
  int64_t counts[256] = {0};
  for (idx i = 0; i < op->p.row_size; ++i) ++counts[(uint8_t)(max - x[i])];
  for (idx distance = 0; distance < 256; ++distance) {
    const int64_t count =
        BUG(softmax_histogram_uint8) ? (uint8_t)counts[distance] : counts[distance];
    sum += count * rounding_shift(weight(op, distance), 12);
  }
  return sum;
}

static void one_row(const softmax* op, const int8_t* x, int8_t* y) {
  const idx max = row_max(x, op->p.row_size);
  const int32_t sum = (int32_t)least(greatest(row_sum(op, x, max), 1), saturated_sum);
  int32_t bits = 1;
  while (sum >> bits) ++bits;
  const int32_t scale = reciprocal(sum << (31 - bits));
  for (idx i = 0; i < op->p.row_size; ++i) {
    const int32_t share = rounding_shift(doubling_high(scale, weight(op, max - x[i])), bits + 3);
    y[i] = clamp(share - 128, INT8_MIN, INT8_MAX);
  }
}

/* With two classes, only the difference matters. */
static void one_pair(const softmax* op, const int8_t* x, int8_t* y) {
  idx difference = x[0] - x[1];
  if (BUG(softmax_pair_difference_int8)) difference = (int8_t)difference;
  const int8_t pair[2] = {(int8_t)(INT8_MAX + least(difference, 0)),
                          (int8_t)(INT8_MAX - greatest(difference, 0))};
  one_row(op, pair, y);
}

assay_status run_softmax(assay_call* call) {
  softmax op = {.p = assay_softmax_prepared(call)};
  const idx count = (idx)call->outputs[0].count;
  if (count >= table_worthwhile) op.table = weight_table(&op.p);
  const int8_t* x = call->inputs[0].data;
  int8_t* y = call->outputs[0].data;
  for (idx at = 0; at < count; at += op.p.row_size) {
    if (op.p.row_size == 2 && op.p.rows >= 8)
      one_pair(&op, x + at, y + at);
    else
      one_row(&op, x + at, y + at);
  }
  return ASSAY_OK;
}
