#include <assay/tfl_add.h>
#include <assay/tfl_mul.h>

#include "adapter.h"

#define RESULT(p)                                                                      \
  OUT, (p).output_offset, (p).output_multiplier, (p).output_shift, (p).activation_min, \
      (p).activation_max, COUNT

#define ADD(function)                                                                  \
  CALLER(function) {                                                                   \
    const assay_add_params p = assay_add_prepared(call);                               \
    return answer(call, function(IN(0), IN(1), p.input1_offset, p.input1_multiplier,   \
                                 p.input1_shift, p.input2_offset, p.input2_multiplier, \
                                 p.input2_shift, p.left_shift, RESULT(p)));            \
  }

ADD(arm_elementwise_add_s8)
ADD(arm_elementwise_add_s16)

#define MUL(function)                                                                         \
  CALLER(function) {                                                                          \
    const assay_mul_params p = assay_mul_prepared(call);                                      \
    return answer(call, function(IN(0), IN(1), p.input1_offset, p.input2_offset, RESULT(p))); \
  }

MUL(arm_elementwise_mul_s8)
MUL(arm_elementwise_mul_s16)

#define EXTREME(function)                                                   \
  CALLER(function) {                                                        \
    const cmsis_nn_context context = {0};                                   \
    const cmsis_nn_dims a = dims_of(&call->inputs[0]);                      \
    const cmsis_nn_dims b = dims_of(&call->inputs[1]);                      \
    const cmsis_nn_dims y = dims_of(&call->outputs[0]);                     \
    return answer(call, function(&context, IN(0), &a, IN(1), &b, OUT, &y)); \
  }

EXTREME(arm_minimum_s8)
EXTREME(arm_maximum_s8)

#if ARM_NN_ENABLE_F32

EXTREME(arm_minimum_f32)
EXTREME(arm_maximum_f32)

CALLER(arm_elementwise_add_f32) {
  const assay_add_params p = assay_add_prepared(call);
  return answer(call, arm_elementwise_add_f32(IN(0), IN(1), OUT, p.float_activation_min,
                                              p.float_activation_max, COUNT));
}

CALLER(arm_elementwise_mul_f32) {
  const assay_mul_params p = assay_mul_prepared(call);
  return answer(call, arm_elementwise_mul_f32(IN(0), IN(1), OUT, p.float_activation_min,
                                              p.float_activation_max, COUNT));
}

#endif
