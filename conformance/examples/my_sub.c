/* A whole backend: a bare int8 SUB kernel that does not broadcast. */
#include <assay/host.h>
#include <assay/tfl_sub.h>

/* x * multiplier * 2^(shift - 31), rounded twice as TFLite does. */
static int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int64_t high = ((int64_t)x * multiplier + (1 << 30)) >> 31;
  const int64_t half = ((int64_t)1 << -shift) >> 1;
  return (int32_t)(high < 0 ? -((half - high) >> -shift) : (high + half) >> -shift);
}

static assay_status sub_i8(assay_call* call) {
  const assay_sub_params p = assay_sub_prepared(call);
  const int8_t* a = call->inputs[0].data;
  const int8_t* b = call->inputs[1].data;
  int8_t* y = call->outputs[0].data;
  for (size_t i = 0; i < call->outputs[0].count; ++i) {
    const int32_t x1 = (a[i] + p.input1_offset) * (1 << p.left_shift);
    const int32_t x2 = (b[i] + p.input2_offset) * (1 << p.left_shift);
    const int32_t u = rescale(x1, p.input1_multiplier, p.input1_shift);
    const int32_t v = rescale(x2, p.input2_multiplier, p.input2_shift);
    int32_t w = rescale(u - v, p.output_multiplier, p.output_shift) + p.output_offset;
    if (w < p.activation_min) w = p.activation_min;
    if (w > p.activation_max) w = p.activation_max;
    y[i] = (int8_t)w;
  }
  return ASSAY_OK;
}

int main(void) {
  const assay_op sub = {
      .name = "tfl.sub", .run = sub_i8, .types = "i8", .limits = "broadcast=0", .prepared = true};
  const assay_backend backend = {.name = "my_sub", .ops = &sub, .op_count = 1};
  return assay_serve_stdio(&backend);
}
