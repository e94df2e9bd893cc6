#include <assay/tfl_l2_normalization.h>

/* a * b / 2^31, with ties up, kept within int32. */
static int32_t high_product(int32_t a, int32_t b) {
  const int64_t high = ((int64_t)a * b + (1 << 30)) >> 31;
  return high > INT32_MAX ? INT32_MAX : (int32_t)high;
}

/* x / 2^bits, to the nearest integer, with ties away from zero. */
static int64_t shift_ties_away(int64_t x, int32_t bits) {
  const int64_t mask = ((int64_t)1 << bits) - 1;
  return (x >> bits) + ((x & mask) > (mask >> 1) + (x < 0));
}

static int32_t bit_length(int64_t x) {
  int32_t bits = 0;
  for (; x > 0; x >>= 1) ++bits;
  return bits;
}

static int32_t clamp(int32_t x, int32_t min, int32_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

static int64_t clamp64(int64_t x, int64_t min, int64_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

/* Replace this function. */
static void my_kernel(const assay_l2_normalization_params* p, const int8_t* x, int8_t* y,
                      size_t count) {
  int64_t sum = 0;
  for (size_t i = 0; i < count; ++i) {
    const int32_t A = x[i] + p->input_offset;
    if (i % (size_t)p->row_size == 0) {
      sum = 0;
      for (size_t at = i; at < i + (size_t)p->row_size; ++at) {
        const int32_t product = (x[at] + p->input_offset) * (x[at] + p->input_offset);
        sum += product;
      }
    }
    const int32_t t1 = (int32_t)clamp64(sum, INT32_MIN, INT32_MAX);
    const int32_t t2 = clamp((29 - bit_length(t1)) >> 1, -1, 13);
    const int32_t t3 = t2 - 11;
    /* shift_of_V is its shift, plus 7 */
    const int32_t shift_of_V = (0 < t3 ? 0 : t3) + 7;
    const int64_t t4 = ((int64_t)t1 * (1 << clamp(2 * (t2 < 0 ? 0 : t2), 0, 62))) >> 1;
    const int32_t t5 =
        (int32_t)shift_ties_away(clamp64(t2 < 0 ? (t1 >> 3) : t4, INT32_MIN, INT32_MAX), 1);
    const int32_t t6 = clamp(8 * (50331648 - high_product(t5, 0x10000000)), INT32_MIN, INT32_MAX);
    const int32_t t7 = (int32_t)clamp64((int64_t)64 * high_product(high_product(t6, t6), t6),
                                        INT32_MIN, INT32_MAX);
    const int64_t t8 = (int64_t)8 * (high_product(t6, 402653184) - high_product(t5, t7));
    const int32_t t9 = (int32_t)clamp64(t8, INT32_MIN, INT32_MAX);
    const int32_t t10 = (int32_t)clamp64((int64_t)64 * high_product(high_product(t9, t9), t9),
                                         INT32_MIN, INT32_MAX);
    const int64_t t11 = (int64_t)8 * (high_product(t9, 402653184) - high_product(t5, t10));
    const int32_t t12 = (int32_t)clamp64(t11, INT32_MIN, INT32_MAX);
    const int32_t t13 = (int32_t)clamp64((int64_t)64 * high_product(high_product(t12, t12), t12),
                                         INT32_MIN, INT32_MAX);
    const int64_t t14 = (int64_t)8 * (high_product(t12, 402653184) - high_product(t5, t13));
    const int32_t t15 = (int32_t)clamp64(t14, INT32_MIN, INT32_MAX);
    const int32_t t16 = (int32_t)clamp64((int64_t)64 * high_product(high_product(t15, t15), t15),
                                         INT32_MIN, INT32_MAX);
    const int64_t t17 = (int64_t)8 * (high_product(t15, 402653184) - high_product(t5, t16));
    const int32_t t18 = high_product((int32_t)clamp64(t17, INT32_MIN, INT32_MAX), 1518500250);
    const int32_t t19 = t2 - 11;
    const int32_t t20 = (int32_t)clamp64((int64_t)t18 * (1 << clamp(t19 < 0 ? 0 : t19, 0, 62)),
                                         INT32_MIN, INT32_MAX);
    const int32_t t21 = t20 < 0 ? 0 : t20;
    /* V is 1 / sqrt(sum), by five of Newton's steps */
    const int32_t V = t1 < 2 ? INT32_MAX : t21;
    /* high is H(A * 2^max(shift of V, 0), V) */
    const int32_t high = high_product(A * (1 << clamp(shift_of_V < 0 ? 0 : shift_of_V, 0, 62)), V);
    const int32_t t22 = -shift_of_V;
    const int32_t steps = (int32_t)shift_ties_away(high, clamp(t22 < 0 ? 0 : t22, 0, 62));
    y[i] = (int8_t)clamp(steps, -128, 127);
  }
}

static assay_status run(assay_call* call) {
  const assay_l2_normalization_params params = assay_l2_normalization_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.l2_normalization", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
