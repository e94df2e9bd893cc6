#include <assay/tfl_depthwise_conv_2d.h>

#include "layer.h"

#define BEGIN                                                                      \
  const assay_depthwise_conv_2d_params p = assay_depthwise_conv_2d_prepared(call); \
  layer l = LAYER_OF(p)
#define BEGIN_INTEGER                                                                           \
  BEGIN;                                                                                        \
  const cmsis_nn_dw_conv_params params = {OFFSETS(p), .ch_mult = p.depth_multiplier, WINDOW(p), \
                                          DILATION(p), INTEGER_BOUNDS(p)}

#define INTEGER(function, scratch_size)                            \
  CALLER(function) {                                               \
    BEGIN_INTEGER;                                                 \
    RUN_LAYER(scratch_size, function, &params, &l.quant, TENSORS); \
  }

INTEGER(arm_depthwise_conv_3x3_s8, 0)
INTEGER(arm_depthwise_conv_s8_opt, arm_depthwise_conv_s8_opt_get_buffer_size(&l.input, &l.filter))
INTEGER(arm_depthwise_conv_s8, 0)
INTEGER(arm_depthwise_conv_wrapper_s8, arm_depthwise_conv_wrapper_s8_get_buffer_size(SHAPES))
INTEGER(arm_depthwise_conv_s4_opt, arm_depthwise_conv_s4_opt_get_buffer_size(&l.input, &l.filter))
INTEGER(arm_depthwise_conv_s4, 0)
INTEGER(arm_depthwise_conv_wrapper_s4, arm_depthwise_conv_wrapper_s4_get_buffer_size(SHAPES))
INTEGER(arm_depthwise_conv_s16, 0)
INTEGER(arm_depthwise_conv_wrapper_s16, arm_depthwise_conv_wrapper_s16_get_buffer_size(SHAPES))

CALLER(arm_depthwise_conv_fast_s16) {
  BEGIN_INTEGER;
  if (l.filter.h * l.filter.w >= 512)
    return assay_exclude(call, "that a filter has under 512 weights");
  RUN_LAYER(arm_depthwise_conv_fast_s16_get_buffer_size(&l.input, &l.filter),
            arm_depthwise_conv_fast_s16, &params, &l.quant, TENSORS);
}

#if ARM_NN_ENABLE_F32

#define FLOAT(function, scratch_size, ...)                                       \
  CALLER(function) {                                                             \
    BEGIN;                                                                       \
    const cmsis_nn_dw_conv_params_f32 params = {                                 \
        .ch_mult = p.depth_multiplier, WINDOW(p), DILATION(p), FLOAT_BOUNDS(p)}; \
    RUN_LAYER(scratch_size, function, &params, __VA_ARGS__);                     \
  }

FLOAT(arm_depthwise_nhwc_conv_f32,
      arm_depthwise_conv_f32_get_buffer_size(SHAPES, ARM_NN_LAYOUT_NHWC), TENSORS)
FLOAT(arm_depthwise_conv_f32, arm_depthwise_conv_f32_get_buffer_size(SHAPES, ARM_NN_LAYOUT_NHWC),
      TENSORS, ARM_NN_LAYOUT_NHWC)
FLOAT(arm_depthwise_conv_wrapper_f32, arm_depthwise_conv_wrapper_f32_get_buffer_size(SHAPES),
      TENSORS)

#endif
