#include <math.h>
#include <string.h>

#include "adapter.h"

static bool keeps_the_scale(const assay_call* call) {
  const assay_tensor* x = &call->inputs[0];
  const assay_tensor* y = &call->outputs[0];
  return x->scale == y->scale && x->zero_point == 0 && y->zero_point == 0;
}

/* These clamp their buffer's numbers as they are stored. */
#define CLAMP_IN_PLACE(function, holds, condition)         \
  CALLER(function) {                                       \
    if (!(holds)) return assay_exclude(call, condition);   \
    memcpy(OUT, IN(0), assay_data_size(&call->inputs[0])); \
    function(OUT, (uint16_t)COUNT);                        \
    return ASSAY_OK;                                       \
  }

CLAMP_IN_PLACE(arm_relu_q7, keeps_the_scale(call),
               "that the scales are equal, and the zero points 0")
CLAMP_IN_PLACE(arm_relu_q15, keeps_the_scale(call), "that the scales are equal")
CLAMP_IN_PLACE(arm_relu6_s8, keeps_the_scale(call) && call->inputs[0].scale == 1,
               "that the scales are 1, and the zero points 0")

static bool is_op(const assay_call* call, const char* name) { return strcmp(call->op, name) == 0; }

/* Without a shift, it reads its input at the scale 2^-12. */
CALLER(arm_nn_activation_s16) {
  int exponent = 0;
  if (frexpf(call->inputs[0].scale, &exponent) != 0.5F)
    return assay_exclude(call, "that the scale of x is a power of two");
  return answer(call, arm_nn_activation_s16(IN(0), OUT, COUNT, exponent + 11,
                                            is_op(call, "tfl.tanh") ? ARM_TANH : ARM_SIGMOID));
}

#if ARM_NN_ENABLE_F32

static arm_nn_activation_type_flt kind_of(const assay_call* call) {
  if (is_op(call, "tfl.relu")) return ARM_NN_FLT_ACT_RELU;
  if (is_op(call, "tfl.relu6")) return ARM_NN_FLT_ACT_RELU6;
  if (is_op(call, "tfl.leaky_relu")) return ARM_NN_FLT_ACT_LEAKY_RELU;
  if (is_op(call, "tfl.hard_swish")) return ARM_NN_FLT_ACT_HARDSWISH;
  return is_op(call, "tfl.tanh") ? ARM_NN_FLT_ACT_TANH : ARM_NN_FLT_ACT_SIGMOID;
}

CALLER(arm_nn_activation_f32) {
  const arm_nn_activation_type_flt kind = kind_of(call);
  const float alpha = kind == ARM_NN_FLT_ACT_LEAKY_RELU ? assay_attr_float(call, "alpha") : 0;
  return answer(call, arm_nn_activation_f32(IN(0), OUT, COUNT, kind, alpha));
}

#endif
