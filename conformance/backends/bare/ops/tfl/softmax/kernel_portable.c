#include "fixed_point.h"
#include "kernel.h"

static int32_t exponential(int32_t a) {
  if (a == 0) return INT32_MAX;
  const int32_t rest = (a & (BARE_QUARTER - 1)) - BARE_QUARTER;
  const int32_t u = 32 * rest + BARE_EIGHTH;
  const int32_t u2 = bare_high_product(u, u);
  const int32_t u3 = bare_high_product(u2, u);
  const int32_t u4 = bare_high_product(u2, u2);
  const int32_t series =
      bare_shift_right(bare_high_product(bare_shift_right(u4, 2) + u3, BARE_THIRD) + u2, 1);
  int32_t y = BARE_EXP_OF_MINUS_EIGHTH + bare_high_product(BARE_EXP_OF_MINUS_EIGHTH, u + series);
  const int32_t* factor = bare_exp_of_minus_quarters;
  for (int32_t quarters = (rest - a) / BARE_QUARTER; quarters > 0; quarters >>= 1, ++factor) {
    if (quarters & 1) y = bare_high_product(y, *factor);
  }
  return y;
}

static int32_t weight_of(const assay_softmax_params* p, int32_t difference) {
  if (difference < p->diff_min) return 0;
  return exponential(bare_rescale(difference, p->multiplier, p->shift));
}

void bare_softmax_row(const assay_softmax_params* params, const int8_t* x, int8_t* y) {
  const int32_t count = params->row_size;
  int8_t greatest = INT8_MIN;
  for (int32_t i = 0; i < count; ++i) {
    if (x[i] > greatest) greatest = x[i];
  }
  int32_t sum = 0;
  for (int32_t i = 0; i < count && sum < BARE_LONG_SUM; ++i)
    sum += bare_shift_right(weight_of(params, x[i] - greatest), BARE_SUM_BITS);
  const bare_reciprocal scale = bare_reciprocal_of(sum);
  for (int32_t i = 0; i < count; ++i) {
    const int32_t share =
        bare_rescale(weight_of(params, x[i] - greatest), scale.multiplier, scale.shift);
    y[i] = (int8_t)bare_clamp(share + INT8_MIN, INT8_MIN, INT8_MAX);
  }
}
