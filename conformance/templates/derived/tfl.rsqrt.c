#include <assay/tfl_rsqrt.h>

/* x * multiplier * 2^(shift - 31), rounded twice as TFLite does. */
static int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int32_t right = shift < 0 ? -shift : 0;
  const int64_t high =
      ((int64_t)x * (INT32_C(1) << (shift + right)) * multiplier + (1 << 30)) >> 31;
  const int64_t half = ((int64_t)1 << right) >> 1;
  return (int32_t)(high < 0 ? -((half - high) >> right) : (high + half) >> right);
}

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
static void my_kernel(const assay_rsqrt_params* p, const int8_t* x, int8_t* y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const int32_t A = x[i] + p->input_offset;
    const int32_t t1 = clamp((29 - bit_length(A)) >> 1, -1, 13);
    const int32_t t2 = t1 - 11;
    const int64_t t3 = ((int64_t)A * (1 << (2 * (t1 < 0 ? 0 : t1)))) >> 1;
    const int32_t t4 =
        (int32_t)shift_ties_away(clamp64(t1 < 0 ? (A >> 3) : t3, INT32_MIN, INT32_MAX), 1);
    const int32_t t5 = clamp(8 * (50331648 - high_product(t4, 0x10000000)), INT32_MIN, INT32_MAX);
    const int32_t t6 = (int32_t)clamp64((int64_t)64 * high_product(high_product(t5, t5), t5),
                                        INT32_MIN, INT32_MAX);
    const int64_t t7 = (int64_t)8 * (high_product(t5, 402653184) - high_product(t4, t6));
    const int32_t t8 = (int32_t)clamp64(t7, INT32_MIN, INT32_MAX);
    const int32_t t9 = (int32_t)clamp64((int64_t)64 * high_product(high_product(t8, t8), t8),
                                        INT32_MIN, INT32_MAX);
    const int64_t t10 = (int64_t)8 * (high_product(t8, 402653184) - high_product(t4, t9));
    const int32_t t11 = (int32_t)clamp64(t10, INT32_MIN, INT32_MAX);
    const int32_t t12 = (int32_t)clamp64((int64_t)64 * high_product(high_product(t11, t11), t11),
                                         INT32_MIN, INT32_MAX);
    const int64_t t13 = (int64_t)8 * (high_product(t11, 402653184) - high_product(t4, t12));
    const int32_t t14 = (int32_t)clamp64(t13, INT32_MIN, INT32_MAX);
    const int32_t t15 = (int32_t)clamp64((int64_t)64 * high_product(high_product(t14, t14), t14),
                                         INT32_MIN, INT32_MAX);
    const int64_t t16 = (int64_t)8 * (high_product(t14, 402653184) - high_product(t4, t15));
    const int32_t t17 = high_product((int32_t)clamp64(t16, INT32_MIN, INT32_MAX), 1518500250);
    const int32_t t18 = t1 - 11;
    const int32_t t19 = (int32_t)clamp64((int64_t)t17 * (1 << clamp(t18 < 0 ? 0 : t18, 0, 62)),
                                         INT32_MIN, INT32_MAX);
    const int32_t t20 = t19 < 0 ? 0 : t19;
    /* inverse is 2^20 / sqrt(A), by five of Newton's steps */
    const int32_t inverse = high_product(clamp(1 << ((0 < t2 ? 0 : t2) + 20), INT32_MIN, INT32_MAX),
                                         A < 2 ? INT32_MAX : t20);
    const int32_t rescaled = rescale(inverse, p->multiplier, p->shift);
    const int32_t unclamped = rescaled + p->output_offset;
    const int32_t level = clamp(unclamped, -128, 127);
    y[i] = (int8_t)(A == 0 ? 127 : level);
  }
}

static assay_status run(assay_call* call) {
  const assay_rsqrt_params params = assay_rsqrt_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.rsqrt", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
