#include <assay/tfl_svdf.h>

/* x * multiplier * 2^(shift - 31), rounded twice as TFLite does. */
static int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int32_t right = shift < 0 ? -shift : 0;
  const int64_t high =
      ((int64_t)x * (INT32_C(1) << (shift + right)) * multiplier + (1 << 30)) >> 31;
  const int64_t half = ((int64_t)1 << right) >> 1;
  return (int32_t)(high < 0 ? -((half - high) >> right) : (high + half) >> right);
}

static int32_t clamp(int32_t x, int32_t min, int32_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

/* Each filter forgets its oldest feature, and gains one from this row of x. */
static void remember(const assay_svdf_params* p, const int8_t* x, const int8_t* weights,
                     int16_t* state) {
  for (int32_t filter = 0; filter < p->filters; ++filter, state += p->memory_size) {
    uint32_t dot = 0;
    for (int32_t i = 0; i < p->input_size; ++i)
      dot += (uint32_t)((x[i] - p->input_zero_point) * *weights++);
    for (int32_t i = 1; i < p->memory_size; ++i) state[i - 1] = state[i];
    const int32_t feature = rescale((int32_t)dot, p->input_multiplier, p->input_shift);
    state[p->memory_size - 1] = (int16_t)clamp(feature, INT16_MIN, INT16_MAX);
  }
}

/* Replace this function. The sums are unsigned, since only a whole one is sure to fit. */
static void my_kernel(const assay_svdf_params* p, const int8_t* x, const int8_t* weights_feature,
                      const int16_t* weights_time, const int32_t* bias, int16_t* state, int8_t* y) {
  for (int32_t batch = 0; batch < p->batches; ++batch, x += p->input_size) {
    remember(p, x, weights_feature, state);
    const int16_t* weights = weights_time;
    for (int32_t unit = 0; unit < p->filters / p->rank; ++unit) {
      uint32_t sum = bias ? (uint32_t)bias[unit] : 0;
      for (int32_t i = 0; i < p->rank * p->memory_size; ++i)
        sum += (uint32_t)(*state++ * *weights++);
      const int32_t scaled = rescale((int32_t)sum, p->output_multiplier, p->output_shift);
      *y++ = (int8_t)clamp(scaled + p->output_offset, p->activation_min, p->activation_max);
    }
  }
}

static assay_status run(assay_call* call) {
  const assay_svdf_params params = assay_svdf_prepared(call);
  const assay_tensor* in = call->inputs;
  /* The state is one buffer, so the second output's data is also that of the fifth input. */
  my_kernel(&params, in[0].data, in[1].data, in[2].data, in[3].data, call->outputs[1].data,
            call->outputs[0].data);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.svdf", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
