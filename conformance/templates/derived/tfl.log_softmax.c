#include <assay/tfl_log_softmax.h>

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
static void my_kernel(const assay_log_softmax_params* p, const int8_t* x, int8_t* y, size_t count) {
  int32_t greatest = 0;
  int64_t sum = 0;
  for (size_t i = 0; i < count; ++i) {
    if (i % (size_t)p->row_size == 0) {
      greatest = -128;
      for (size_t at = i; at < i + (size_t)p->row_size; ++at) {
        if (x[at] > greatest) greatest = x[at];
      }
    }
    const int32_t d = x[i] - greatest;
    /* v is H(d * 2^shift, multiplier) */
    const int32_t v = high_product(
        (int32_t)clamp64(d * ((int64_t)1 << p->shift), INT32_MIN, INT32_MAX), p->multiplier);
    if (i % (size_t)p->row_size == 0) {
      sum = 0;
      for (size_t at = i; at < i + (size_t)p->row_size; ++at) {
        const int32_t t1 = x[at] - greatest;
        const int32_t t2 = high_product(
            (int32_t)clamp64(t1 * ((int64_t)1 << p->shift), INT32_MIN, INT32_MAX), p->multiplier);
        const int32_t t3 = (t2 & 0xffffff) - 0x1000000;
        const int64_t t4 = (int64_t)t3 - t2;
        const int32_t t5 = 32 * t3 + 0x10000000;
        const int32_t t6 = high_product(t5, t5);
        const int32_t t7 = high_product(
            (int32_t)(shift_ties_away(high_product(t6, t6), 2) + high_product(t6, t5)), 715827883);
        const int32_t t8 = high_product((int32_t)(t5 + shift_ties_away(t7 + t6, 1)), 1895147668);
        const int32_t t9 = 1895147668 + t8;
        const int32_t t10 = (t4 & 0x1000000) == 0 ? t9 : high_product(t9, 1672461947);
        const int32_t t11 = (t4 & 0x2000000) == 0 ? t10 : high_product(t10, 1302514674);
        const int32_t t12 = (t4 & 0x4000000) == 0 ? t11 : high_product(t11, 790015084);
        const int32_t t13 = (t4 & 0x8000000) == 0 ? t12 : high_product(t12, 290630308);
        const int32_t t14 = (t4 & 0x10000000) == 0 ? t13 : high_product(t13, 39332535);
        const int32_t t15 = (t4 & 0x20000000) == 0 ? t14 : high_product(t14, 720401);
        const int32_t t16 = (t4 & 0x40000000) == 0 ? t15 : high_product(t15, 242);
        const int32_t t17 = t2 == 0 ? INT32_MAX : t16;
        sum += shift_ties_away(t1 < p->diff_min ? 0 : t17, 12);
      }
    }
    const int32_t t18 = (int32_t)clamp64(sum, INT32_MIN, INT32_MAX);
    const int32_t t19 = 31 - bit_length(t18);
    const int32_t t20 = 45 - 4 * t19;
    const int32_t t21 = 31 - bit_length(high_product(t18, 1518500250));
    const int32_t t22 = 47 - 4 * t21;
    const int32_t t23 =
        high_product(clamp((t20 < t22 ? t22 : t20) * 0x800000, INT32_MIN, INT32_MAX), 1488522236);
    const int32_t t24 = (int32_t)clamp64(t18 * ((int64_t)1 << t21), INT32_MIN, INT32_MAX);
    const int32_t t25 =
        high_product((int32_t)clamp64(t18 * ((int64_t)1 << t19), INT32_MIN, INT32_MAX), 1518500250);
    const int32_t t26 = (int32_t)clamp64((int64_t)2 * t25, INT32_MIN, INT32_MAX);
    const int32_t t27 = t24 < t26 ? t24 : t26;
    const int32_t t28 = (int32_t)clamp64((int64_t)2 * (t27 - 1805811301), INT32_MIN, INT32_MAX);
    const int32_t t29 = high_product(t28, t28);
    const int64_t t30 =
        (int64_t)high_product(t28, t27) + high_product(high_product(t28, t29), 117049297);
    const int32_t t31 =
        clamp(1057819769 + t28 + high_product(t29, 127690142), INT32_MIN, INT32_MAX);
    const int32_t t32 = high_product((int32_t)(((int64_t)t27 + 1805811301 + 1) >> 1), t31);
    const int64_t t33 =
        clamp(t32 + high_product(t28, 638450708), INT32_MIN, INT32_MAX) + 2147483648;
    const int32_t t34 = (int32_t)(t33 >> 1);
    const int32_t t35 = 1515870810 + high_product(t34, -1010580540);
    const int32_t t36 =
        clamp(4 * high_product(t35, 0x20000000 - high_product(t34, t35)), INT32_MIN, INT32_MAX);
    const int32_t t37 = t35 + t36;
    const int64_t t38 = (int64_t)4 * high_product(t37, 0x20000000 - high_product(t34, t37));
    const int32_t t39 = (int32_t)(t37 + clamp64(t38, INT32_MIN, INT32_MAX));
    const int64_t t40 = (int64_t)4 * high_product(t39, 0x20000000 - high_product(t34, t39));
    const int32_t t41 =
        (int32_t)clamp64(2 * (t39 + clamp64(t40, INT32_MIN, INT32_MAX)), INT32_MIN, INT32_MAX);
    /* L is LOG(sum) */
    const int32_t L = clamp(2 * (t23 + high_product((int32_t)shift_ties_away(t30, 6), t41)),
                            INT32_MIN, INT32_MAX);
    const int32_t steps = (int32_t)shift_ties_away((int64_t)v - L, 22);
    y[i] = (int8_t)(d < p->diff_min ? -128 : clamp(steps + 127, -128, 127));
  }
}

static assay_status run(assay_call* call) {
  const assay_log_softmax_params params = assay_log_softmax_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.log_softmax", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
