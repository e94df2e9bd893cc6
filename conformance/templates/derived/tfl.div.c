#include <assay/tfl_div.h>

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

static int32_t magnitude(int32_t x) { return x < 0 ? -x : x; }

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
static void my_kernel(const assay_div_params* p, const int8_t* a, const int8_t* b, int8_t* y,
                      size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const int32_t t1 = b[i] + p->input2_offset;
    const int32_t t2 = a[i] + p->input1_offset;
    const int32_t A = t1 < 0 ? -t2 : t2;
    const int32_t t3 = -1 - A;
    /* room is the doublings that A has room for in int32 */
    const int32_t room = 31 - bit_length(A < t3 ? t3 : A);
    const int32_t B = magnitude(t1);
    const int32_t t4 = (int32_t)clamp64(((B * ((int64_t)1 << 32)) >> bit_length(B)) + INT32_MIN,
                                        INT32_MIN, INT32_MAX);
    const int32_t t5 = (int32_t)((t4 + 2147483648) >> 1);
    const int32_t t6 = 1515870810 + high_product(t5, -1010580540);
    const int32_t t7 = (int32_t)clamp64(
        (int64_t)4 * high_product(t6, 0x20000000 - high_product(t5, t6)), INT32_MIN, INT32_MAX);
    const int32_t t8 = t6 + t7;
    const int32_t t9 = (int32_t)clamp64(
        (int64_t)4 * high_product(t8, 0x20000000 - high_product(t5, t8)), INT32_MIN, INT32_MAX);
    const int32_t t10 = t8 + t9;
    const int64_t t11 = (int64_t)4 * high_product(t10, 0x20000000 - high_product(t5, t10));
    /* V is REC(B * 2^(32 - bit_length(B)) - 2^31) */
    const int32_t V =
        (int32_t)clamp64(2 * (t10 + clamp64(t11, INT32_MIN, INT32_MAX)), INT32_MIN, INT32_MAX);
    /* quotient is H(A * 2^room, V) */
    const int32_t quotient =
        high_product((int32_t)clamp64(A * ((int64_t)1 << room), INT32_MIN, INT32_MAX), V);
    /* total_shift is output_shift + 1 - bit_length(B) - room */
    const int32_t total_shift = clamp(p->output_shift + 1 - bit_length(B) - room, -62, 31);
    const int32_t rescaled = rescale(quotient, p->output_multiplier, total_shift);
    const int32_t unclamped = rescaled + p->output_offset;
    y[i] = (int8_t)clamp(unclamped, p->activation_min, p->activation_max);
  }
}

static assay_status run(assay_call* call) {
  const assay_div_params params = assay_div_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].data, call->inputs[1].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.div", .run = run, .types = "i8", .limits = "broadcast=0", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
