#include <assay/tfl_tanh.h>

/* a * b / 2^31, with ties up, kept within int32. */
static int32_t high_product(int32_t a, int32_t b) {
  const int64_t high = ((int64_t)a * b + (1 << 30)) >> 31;
  return high > INT32_MAX ? INT32_MAX : (int32_t)high;
}

static int32_t magnitude(int32_t x) { return x < 0 ? -x : x; }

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
static void my_kernel(const assay_tanh_params* p, const int8_t* x, int8_t* y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const int32_t A = x[i] + p->input_offset;
    const int32_t t1 = high_product(
        (int32_t)clamp64(A * ((int64_t)1 << p->shift), INT32_MIN, INT32_MAX), p->multiplier);
    const int32_t t2 = -magnitude(t1);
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
    const int32_t t17 = (int32_t)(((t2 == 0 ? INT32_MAX : t16) + 2147483648) >> 1);
    const int32_t t18 = 1515870810 + high_product(t17, -1010580540);
    const int32_t t19 =
        clamp(4 * high_product(t18, 0x20000000 - high_product(t17, t18)), INT32_MIN, INT32_MAX);
    const int32_t t20 = t18 + t19;
    const int64_t t21 = (int64_t)4 * high_product(t20, 0x20000000 - high_product(t17, t20));
    const int32_t t22 = (int32_t)(t20 + clamp64(t21, INT32_MIN, INT32_MAX));
    const int64_t t23 = (int64_t)4 * high_product(t22, 0x20000000 - high_product(t17, t22));
    const int32_t t24 = (int32_t)clamp64(
        4 * (t22 + clamp64(t23, INT32_MIN, INT32_MAX) - 0x20000000), INT32_MIN, INT32_MAX);
    const int32_t t25 = (int32_t)(A < 0 ? clamp64((int64_t)0 - t24, INT32_MIN, INT32_MAX) : t24);
    /* share is TAN(EXP(-|H(A * 2^shift, multiplier)|)), with the sign of A */
    const int32_t share = A == 0 ? 0 : t25;
    const int32_t steps = (int32_t)shift_ties_away(share, 24);
    const int32_t t26 = 127 < steps ? 127 : steps;
    const int32_t t27 = A < 0 ? -128 : 127;
    y[i] = (int8_t)(magnitude(A) < p->input_range_radius ? t26 : t27);
  }
}

static assay_status run(assay_call* call) {
  const assay_tanh_params params = assay_tanh_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.tanh", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
