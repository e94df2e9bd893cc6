#include <assay/tfl_logistic.h>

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

static int32_t clamp(int32_t x, int32_t min, int32_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

static int64_t clamp64(int64_t x, int64_t min, int64_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

/* Replace this function. */
static void my_kernel(const assay_logistic_params* p, const int8_t* x, int8_t* y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const int32_t A = x[i] + p->input_offset;
    const int32_t t1 = -A;
    const int32_t t2 = high_product(
        (int32_t)clamp64(A * ((int64_t)1 << p->shift), INT32_MIN, INT32_MAX), p->multiplier);
    const int32_t t3 = -t2;
    const int32_t t4 = -(t2 < t3 ? t3 : t2);
    const int32_t t5 = (t4 & 0x1ffffff) - 0x2000000;
    const int64_t t6 = (int64_t)t5 - t4;
    const int32_t t7 = 16 * t5 + 0x10000000;
    const int32_t t8 = high_product(t7, t7);
    const int32_t t9 = high_product(
        (int32_t)(shift_ties_away(high_product(t8, t8), 2) + high_product(t8, t7)), 715827883);
    const int32_t t10 = high_product((int32_t)(t7 + shift_ties_away(t9 + t8, 1)), 1895147668);
    const int32_t t11 = 1895147668 + t10;
    const int32_t t12 = (t6 & 0x2000000) == 0 ? t11 : high_product(t11, 1672461947);
    const int32_t t13 = (t6 & 0x4000000) == 0 ? t12 : high_product(t12, 1302514674);
    const int32_t t14 = (t6 & 0x8000000) == 0 ? t13 : high_product(t13, 790015084);
    const int32_t t15 = (t6 & 0x10000000) == 0 ? t14 : high_product(t14, 290630308);
    const int32_t t16 = (t6 & 0x20000000) == 0 ? t15 : high_product(t15, 39332535);
    const int32_t t17 =
        t4 == 0 ? INT32_MAX : ((t6 & 0x40000000) == 0 ? t16 : high_product(t16, 720401));
    const int32_t t18 = (int32_t)((t17 + 2147483648) >> 1);
    const int32_t t19 = 1515870810 + high_product(t18, -1010580540);
    const int32_t t20 =
        clamp(4 * high_product(t19, 0x20000000 - high_product(t18, t19)), INT32_MIN, INT32_MAX);
    const int32_t t21 = t19 + t20;
    const int64_t t22 = (int64_t)4 * high_product(t21, 0x20000000 - high_product(t18, t21));
    const int32_t t23 = (int32_t)(t21 + clamp64(t22, INT32_MIN, INT32_MAX));
    const int64_t t24 = (int64_t)4 * high_product(t23, 0x20000000 - high_product(t18, t23));
    const int32_t t25 =
        (int32_t)clamp64(2 * (t23 + clamp64(t24, INT32_MIN, INT32_MAX)), INT32_MIN, INT32_MAX);
    const int32_t t26 =
        (int32_t)(A < 0 ? clamp64((int64_t)INT32_MAX - t25, INT32_MIN, INT32_MAX) : t25);
    /* share is REC(EXP27(-|H(A * 2^shift, multiplier)|)), mirrored if A < 0 */
    const int32_t share = A == 0 ? 0x40000000 : t26;
    const int32_t steps = (int32_t)shift_ties_away(share, 23);
    const int32_t t27 = steps - 128;
    y[i] = (int8_t)(((A < t1 ? t1 : A) < p->input_range_radius) ? (127 < t27 ? 127 : t27)
                                                                : (A < 0 ? -128 : 127));
  }
}

static assay_status run(assay_call* call) {
  const assay_logistic_params params = assay_logistic_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.logistic", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
