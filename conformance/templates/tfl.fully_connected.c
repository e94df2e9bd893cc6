#include <assay/tfl_fully_connected.h>

/* x * multiplier * 2^(shift - 31), rounded twice as TFLite does. */
static int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int32_t right = shift < 0 ? -shift : 0;
  const int64_t high =
      ((int64_t)x * (INT32_C(1) << (shift + right)) * multiplier + (1 << 30)) >> 31;
  const int64_t half = ((int64_t)1 << right) >> 1;
  return (int32_t)(high < 0 ? -((half - high) >> right) : (high + half) >> right);
}

static int8_t clamp(int32_t x, int32_t min, int32_t max) {
  if (x < min) x = min;
  return (int8_t)(x > max ? max : x);
}

/* What does not depend on x, which a runtime works out once for a model. The sums are unsigned,
 * since only a whole one is sure to fit. */
static void fill_kernel_sums(const assay_fully_connected_params* p, const int8_t* w,
                             uint32_t* sums) {
  for (int32_t c = 0; c < p->output_dims.c; ++c) {
    sums[c] = p->bias ? (uint32_t)p->bias[c] : 0;
    for (int32_t i = 0; i < p->depth; ++i)
      sums[c] += (uint32_t)((*w++ + p->filter_offset) * p->input_offset);
  }
}

/* Replace this function. */
static void my_kernel(const assay_fully_connected_params* p, const uint32_t* sums, const int8_t* x,
                      const int8_t* w, int8_t* y) {
  for (int32_t row = 0; row < p->rows; ++row, x += p->depth) {
    for (int32_t c = 0; c < p->output_dims.c; ++c) {
      uint32_t sum = sums[c];
      for (int32_t i = 0; i < p->depth; ++i)
        sum += (uint32_t)(x[i] * (w[c * p->depth + i] + p->filter_offset));
      const int32_t scaled = rescale((int32_t)sum, p->multipliers[c], p->shifts[c]);
      *y++ = clamp(scaled + p->output_offset, p->activation_min, p->activation_max);
    }
  }
}

static assay_status run(assay_call* call) {
  const assay_fully_connected_params params = assay_fully_connected_prepared(call);
  uint32_t* sums = assay_scratch(call, (size_t)params.output_dims.c * sizeof *sums, sizeof *sums);
  if (!params.multipliers || !sums) return ASSAY_OK; /* memory is short: it counts as too large */
  fill_kernel_sums(&params, call->inputs[1].data, sums);
  my_kernel(&params, sums, call->inputs[0].data, call->inputs[1].data, call->outputs[0].data);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.fully_connected",
                               .run = run,
                               .types = "i8",
                               .limits = "weight_zero_point<=1",
                               .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
