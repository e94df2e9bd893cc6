#include <assay/tfl_softmax.h>

/* H, R, EXP and REC of the op's page in assay's manual. */
static int32_t high(int64_t a, int32_t b) { return (int32_t)((a * b + (1 << 30)) >> 31); }

static int32_t shifted(int32_t a, int bits) { /* a is never negative here */
  return (int32_t)((a + ((int64_t)1 << (bits - 1))) >> bits);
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

static int32_t weight(const assay_softmax_params* p, int32_t d) {
  return d < p->diff_min ? 0 : exponential(high(d * ((int64_t)1 << p->shift), p->multiplier));
}

/* Replace this function. */
static void my_kernel(const assay_softmax_params* p, const int8_t* x, int8_t* y) {
  for (int32_t row = 0; row < p->rows; ++row, x += p->row_size) {
    int8_t greatest = INT8_MIN;
    for (int32_t i = 0; i < p->row_size; ++i) {
      if (x[i] > greatest) greatest = x[i];
    }
    int32_t sum = 0;
    /* From 2^28 on every result is -128, so the sum need not go further. */
    for (int32_t i = 0; i < p->row_size && sum < 1 << 28; ++i)
      sum += shifted(weight(p, x[i] - greatest), 12);
    int bits = 1;
    while (sum >> bits) ++bits;
    const int32_t v = reciprocal(sum << (31 - bits));
    for (int32_t i = 0; i < p->row_size; ++i) {
      const int32_t share = shifted(high(v, weight(p, x[i] - greatest)), bits + 3);
      *y++ = (int8_t)(share > 255 ? 127 : share - 128);
    }
  }
}

static assay_status run(assay_call* call) {
  const assay_softmax_params params = assay_softmax_prepared(call);
  if (call->outputs[0].count > 0) my_kernel(&params, call->inputs[0].data, call->outputs[0].data);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.softmax", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
