#include <assay/tfl_fully_connected.h>

#include "layer.h"

#define BEGIN                                                                  \
  const assay_fully_connected_params p = assay_fully_connected_prepared(call); \
  layer l = LAYER_OF(p);                                                       \
  if (!p.multipliers) return OUT_OF_MEMORY
#define BEGIN_INTEGER                                                              \
  BEGIN;                                                                           \
  const cmsis_nn_fc_params params = {OFFSETS(p), .filter_offset = p.filter_offset, \
                                     INTEGER_BOUNDS(p)}
#define PER_TENSOR \
  (&(cmsis_nn_per_tensor_quant_params){.multiplier = p.multipliers[0], .shift = p.shifts[0]})

/* If the kernel wants scratch, that is for sums which a runtime works out beforehand. */
#define WITH_KERNEL_SUMS(function, quant)                                                   \
  CALLER(function) {                                                                        \
    BEGIN_INTEGER;                                                                          \
    if (!give_scratch(call, &l.context, arm_fully_connected_s8_get_buffer_size(&l.filter))) \
      return OUT_OF_MEMORY;                                                                 \
    if (l.context.buf)                                                                      \
      arm_vector_sum_s8(l.context.buf, p.depth, l.output.c, IN(1), p.input_offset,          \
                        p.filter_offset, p.bias);                                           \
    return answer(call, function(&l.context, &params, quant, TENSORS));                     \
  }

WITH_KERNEL_SUMS(arm_fully_connected_s8, PER_TENSOR)
WITH_KERNEL_SUMS(arm_fully_connected_per_channel_s8, &l.quant)
WITH_KERNEL_SUMS(arm_fully_connected_wrapper_s8,
                 (&(cmsis_nn_quant_params){.multiplier = p.multipliers,
                                           .shift = p.shifts,
                                           .is_per_channel = p.per_channel}))

CALLER(arm_fully_connected_s4) {
  BEGIN_INTEGER;
  RUN_LAYER(0, arm_fully_connected_s4, &params, PER_TENSOR, TENSORS);
}

CALLER(arm_fully_connected_s16) {
  BEGIN_INTEGER;
  RUN_LAYER(arm_fully_connected_s16_get_buffer_size(&l.filter), arm_fully_connected_s16, &params,
            PER_TENSOR, TENSORS);
}

#if ARM_NN_ENABLE_F32

#define FLOAT(function, ...)                                                                 \
  CALLER(function) {                                                                         \
    BEGIN;                                                                                   \
    const cmsis_nn_fc_params_f32 params = {FLOAT_BOUNDS(p)};                                 \
    RUN_LAYER(arm_fully_connected_f32_get_buffer_size(SHAPES, ARM_NN_LAYOUT_NHWC), function, \
              &params, __VA_ARGS__);                                                         \
  }

FLOAT(arm_fully_connected_nhwc_f32, TENSORS)
FLOAT(arm_fully_connected_f32, TENSORS, ARM_NN_LAYOUT_NHWC)

#endif
