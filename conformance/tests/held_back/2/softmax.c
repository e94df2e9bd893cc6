/* Softmax. Larger tensors look their exponentials up, by distance from the row's maximum. */
#include "bugs.h"
#include "kernels.h"
#include "quant.h"

enum { LANES = 16, MIN_TABLE_COUNT = 256, MIN_HISTOGRAM_ROW = 1024 };

typedef assay_softmax_params params;

static int32_t high(int64_t a, int32_t b) { return (int32_t)((a * b + (1 << 30)) >> 31); }

static int32_t shifted(int32_t a, int bits) {
  return (int32_t)((a + (((int64_t)1 << bits) >> 1)) >> bits);
}

static int32_t exponential(int32_t a) {
  static const int32_t factors[] = {1672461947, 1302514674, 790015084, 290630308,
                                    39332535,   720401,     242};
  if (a == 0) return INT32_MAX;
  const int32_t t = (a & 0xffffff) - (1 << 24);
  const int32_t u = 32 * t + (1 << 28);
  const int32_t u2 = high(u, u);
  const int32_t g = shifted(high(shifted(high(u2, u2), 2) + high(u2, u), 715827883) + u2, 1);
  int32_t y = 1895147668 + high(1895147668, u + g);
  for (int k = 0; k < 7; ++k) {
    if ((t - a) >> (24 + k) & 1) y = high(y, factors[k]);
  }
  return y;
}

static int32_t reciprocal(int32_t h) {
  int32_t y = 1515870810 + high(h, -1010580540);
  for (int step = 0; step < 3; ++step) y += 4 * high(y, (1 << 29) - high(h, y));
  return y > INT32_MAX / 2 ? INT32_MAX : 2 * y;
}

static int32_t weight(const params* p, const int32_t* table, uint8_t distance) {
  if (table) return table[distance];
  if (-distance < p->diff_min) return 0;
  return exponential(high(-distance * ((int64_t)1 << p->shift), p->multiplier));
}

static const int32_t* weight_table(const params* p) {
  static params cached;
  static int32_t table[256];
  const bool shift_matches = cached.shift == p->shift || BUG(softmax_table_ignores_shift);
  if (cached.multiplier != p->multiplier || !shift_matches) {
    cached = *p;
    for (int32_t d = 0; d < 256; ++d) table[d] = weight(p, NULL, (uint8_t)d);
  }
  return table;
}

/* Whole vectors, then half a vector, then single elements. */
static int32_t row_maximum(const int8_t* x, int32_t size) {
  const bool ends_with_half =
      size > LANES && size % LANES >= LANES / 2 && BUG(softmax_maximum_stops_at_half_vector);
  const int32_t end = ends_with_half ? size - size % (LANES / 2) : size;
  int32_t maximum = INT8_MIN;
  for (int32_t i = 0; i < end; ++i) maximum = max32(maximum, x[i]);
  return maximum;
}

/* From 2^28 on, every result is -128. */
static int32_t row_sum(const params* p, const int32_t* table, const int8_t* x, int32_t maximum) {
  int64_t sum = 0;
  if (p->row_size < MIN_HISTOGRAM_ROW) {
    for (int32_t i = 0; i < p->row_size; ++i)
      sum += shifted(weight(p, table, (uint8_t)(maximum - x[i])), 12);
  } else {
    int64_t counts[256] = {0};
    for (int32_t i = 0; i < p->row_size; ++i) ++counts[(uint8_t)(maximum - x[i])];
    for (int32_t d = 0; d < 256; ++d) {
      const int64_t count = BUG(softmax_histogram_8_bits) ? (uint8_t)counts[d] : counts[d];
      sum += count * shifted(weight(p, table, (uint8_t)d), 12);
    }
  }
  return sum > 1 << 28 ? 1 << 28 : max32((int32_t)sum, 1);
}

void softmax_s8(const params* p, const int8_t* x, int8_t* y) {
  const int32_t* table = at(p->rows, p->row_size) >= MIN_TABLE_COUNT ? weight_table(p) : NULL;
  /* Short rows go four at a time, one in each lane. */
  const int32_t blocked = p->row_size <= 4 && p->rows >= LANES ? p->rows / 4 * 4 : 0;
  const int8_t* const start = x;
  for (int32_t row = 0; row < p->rows; ++row, x += p->row_size) {
    const bool rewinds = row >= blocked && BUG(softmax_leftover_rows_reread_start);
    if (rewinds) x = start + at(row - blocked, p->row_size);
    const int32_t maximum = row_maximum(x, p->row_size);
    const int32_t sum = row_sum(p, table, x, maximum);
    int bits = 1;
    while (sum >> bits) ++bits;
    const int32_t scale = reciprocal(sum << (31 - bits));
    for (int32_t i = 0; i < p->row_size; ++i) {
      const int32_t share = high(scale, weight(p, table, (uint8_t)(maximum - x[i])));
      *y++ = clamp8(shifted(share, bits + 3) - 128, INT8_MIN, INT8_MAX);
    }
  }
}
