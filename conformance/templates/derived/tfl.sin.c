#include <assay/kit.h>

/* sin(x + quarters * pi / 2), without a math library. */
static float turned_sine(float x, int quarters) {
  /* 2 / pi in digits of 24 bits, whose products with a float are exact. */
  static const int32_t digits[] = {0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd,
                                   0xc0db62, 0x95993c, 0x439041, 0xfe5163};
  if (!(x > -1e39 && x < 1e39)) return x * 0;
  double rest = 0;
  double scaled = x;
  for (int i = 0; i < 9; ++i) {
    const double part = (scaled *= 0x1p-24) * digits[i];
    if (part > 0x1p52 || part < -0x1p52) continue; /* whole turns */
    rest += part - (double)(int64_t)part;
    const int carry = (rest > 0.5) - (rest < -0.5);
    rest -= carry;
    quarters += (int)((int64_t)part & 3) + carry + 4;
  }
  rest = x == 0 ? x : rest * 1.5707963267948966;
  double series = 1;
  for (int n = 15 - quarters % 2; n > 1; n -= 2) series = 1 - series * rest * rest / (n * (n - 1));
  const double size = quarters % 2 == 1 ? series : series * rest;
  return (float)(quarters % 4 < 2 ? size : -size);
}

static float sine(float x) { return turned_sine(x, 0); }

/* Replace this function. */
static void my_kernel(const float* x, float* y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const float value = sine(x[i]);
    y[i] = value;
  }
}

static assay_status run(assay_call* call) {
  const assay_tensor* y = &call->outputs[0];
  my_kernel(call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.sin", .run = run, .types = "f32", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
