#include <assay/kit.h>

/* x / divisor, rounded down. The divisor is positive. */
static int64_t divide_down(int64_t x, int64_t divisor) { return x / divisor - (x % divisor < 0); }

static int64_t clamp64(int64_t x, int64_t min, int64_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

/* Replace this function. */
static void my_kernel(const int32_t* a, const int32_t* b, int32_t* y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const int64_t t1 = (int64_t)0 - b[i];
    const int32_t quotient = (int32_t)divide_down(b[i] < 0 ? (int64_t)0 - a[i] : a[i],
                                                  clamp64(b[i] < t1 ? t1 : b[i], 1, 2147483648));
    y[i] = (int32_t)(a[i] - (int64_t)quotient * b[i]);
  }
}

static assay_status run(assay_call* call) {
  const assay_tensor* y = &call->outputs[0];
  my_kernel(call->inputs[0].data, call->inputs[1].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.floor_mod", .run = run, .types = "i32", .limits = "broadcast=0", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
