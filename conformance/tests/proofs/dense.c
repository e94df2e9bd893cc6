/* A right int8 FULLY_CONNECTED. The tests put flaws in the places of its empty comments. */
#include <assay/tfl_fully_connected.h>

static int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int32_t right = shift < 0 ? -shift : 0;
  const int32_t raised = x * (1 << (shift + right));
  const int64_t high = ((int64_t)raised * multiplier + (1 << 30)) >> 31;
  const int64_t half = ((int64_t)1 << right) >> 1;
  return (int32_t)(high < 0 ? -((half - high) >> right) : (high + half) >> right);
}

static assay_status run(assay_call* call) {
  const assay_fully_connected_params p = assay_fully_connected_prepared(call);
  const int8_t* x = call->inputs[0].data;
  int8_t* y = call->outputs[0].data;
  /* START */
  for (int32_t row = 0; row < p.rows; ++row, x += p.depth) {
    const int8_t* w = call->inputs[1].data;
    for (int32_t c = 0; c < p.output_dims.c; ++c, w += p.depth) {
      int32_t multiplier = p.multipliers[c];
      int32_t sum = 0;
      for (int32_t i = 0; i < p.depth; ++i) {
        sum += (x[i] + p.input_offset) * w[i];
        /* TERM */
      }
      if (p.bias) sum += p.bias[c];
      /* SUM */
      int32_t level = rescale(sum, multiplier, p.shifts[c]) + p.output_offset;
      if (level < p.activation_min) level = p.activation_min;
      if (level > p.activation_max) level = p.activation_max;
      /* LEVEL */
      *y++ = (int8_t)level;
    }
  }
  return ASSAY_OK;
}

static const assay_op entry = {
    .name = "tfl.fully_connected", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "dense", .ops = &entry, .op_count = 1};
