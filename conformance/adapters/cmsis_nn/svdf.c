#include <assay/tfl_svdf.h>
#include <math.h>

#include "adapter.h"

typedef struct filters {
  cmsis_nn_context sums;
  cmsis_nn_context for_each_filter;
  cmsis_nn_context for_each_unit;
  cmsis_nn_dims input;
  cmsis_nn_dims state;
  cmsis_nn_dims features;
  cmsis_nn_dims times;
  cmsis_nn_dims bias;
  cmsis_nn_dims output;
} filters;

/* False if memory is short. */
static bool set_up(assay_call* call, const assay_svdf_params* p, filters* f) {
  const int32_t units = p->filters / p->rank;
  *f = (filters){.input = {.n = p->batches, .h = p->input_size},
                 .state = {.n = p->batches, .h = p->filters * p->memory_size},
                 .features = {.n = p->filters, .h = p->input_size},
                 .times = {.n = p->filters, .h = p->memory_size},
                 .bias = {.n = units},
                 .output = {.n = p->batches, .h = units}};
  return give_scratch(call, &f->for_each_filter, 4 * p->batches * p->filters) &&
         give_scratch(call, &f->for_each_unit, 4 * p->batches * units);
}

#define BEGIN                                            \
  const assay_svdf_params p = assay_svdf_prepared(call); \
  filters f;                                             \
  if (!set_up(call, &p, &f)) return OUT_OF_MEMORY
#define BEGIN_INTEGER(least, greatest)                                                   \
  BEGIN;                                                                                 \
  const cmsis_nn_svdf_params params = {                                                  \
      .rank = p.rank,                                                                    \
      .input_offset = p.input_zero_point,                                                \
      .output_offset = p.output_offset,                                                  \
      .input_activation = {.min = (least), .max = (greatest)},                           \
      .output_activation = {.min = p.activation_min, .max = p.activation_max}};          \
  const cmsis_nn_per_tensor_quant_params to_state = {.multiplier = p.input_multiplier,   \
                                                     .shift = p.input_shift};            \
  const cmsis_nn_per_tensor_quant_params to_output = {.multiplier = p.output_multiplier, \
                                                      .shift = p.output_shift}
#define SCRATCH &f.for_each_filter, &f.for_each_unit
#define OPERANDS                                                                         \
  &f.input, IN(0), &f.state, IN(4), &f.features, IN(1), &f.times, IN(2), &f.bias, IN(3), \
      &f.output, OUT

CALLER(arm_svdf_state_s16_s8) {
  BEGIN_INTEGER(INT16_MIN, INT16_MAX);
  return answer(call, arm_svdf_state_s16_s8(SCRATCH, &params, &to_state, &to_output, OPERANDS));
}

CALLER(arm_svdf_s8) {
  BEGIN_INTEGER(INT8_MIN, INT8_MAX);
  if (p.state_zero_point != 0) return assay_exclude(call, "that the state's zero point is 0");
  if (!give_scratch(call, &f.sums, arm_svdf_s8_get_buffer_size(&f.features))) return OUT_OF_MEMORY;
  if (f.sums.buf)
    arm_vector_sum_s8(f.sums.buf, p.input_size, p.filters, IN(1), -p.input_zero_point, 0, NULL);
  return answer(call, arm_svdf_s8(&f.sums, SCRATCH, &params, &to_state, &to_output, OPERANDS));
}

#if ARM_NN_ENABLE_F32

CALLER(arm_svdf_f32) {
  BEGIN;
  const cmsis_nn_svdf_params_f32 params = {
      .rank = p.rank,
      .input_activation = {.min = -INFINITY, .max = INFINITY},
      .output_activation = {.min = p.float_activation_min, .max = p.float_activation_max}};
  return answer(call, arm_svdf_f32(&f.sums, SCRATCH, &params, OPERANDS));
}

#endif
