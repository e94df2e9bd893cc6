#include <assay/tfl_transpose_conv.h>

#include "layer.h"

#define SPREAD(p) WINDOW(p), .dilation = {.w = 1, .h = 1}

#define BEGIN                                                                \
  const assay_transpose_conv_params p = assay_transpose_conv_prepared(call); \
  layer l = LAYER_OF(p);                                                     \
  cmsis_nn_context second = {0}
#define BEGIN_INTEGER                             \
  BEGIN;                                          \
  const cmsis_nn_transpose_conv_params params = { \
      OFFSETS(p), SPREAD(p),                      \
      .padding_offsets = {.w = p.padding_offset_w, .h = p.padding_offset_h}, INTEGER_BOUNDS(p)}

CALLER(arm_transpose_conv_wrapper_s8) {
  BEGIN_INTEGER;
  if (!give_scratch(
          call, &second,
          arm_transpose_conv_s8_get_reverse_conv_buffer_size(&params, &l.input, &l.filter)))
    return OUT_OF_MEMORY;
  RUN_LAYER(arm_transpose_conv_s8_get_buffer_size(SHAPES), arm_transpose_conv_wrapper_s8, &second,
            &params, &l.quant, TENSORS);
}

/* Where the wrapper reverses the filter, the size function tells only what that way needs. */
CALLER(arm_transpose_conv_s8) {
  BEGIN_INTEGER;
  if (arm_transpose_conv_s8_get_reverse_conv_buffer_size(&params, &l.input, &l.filter) != 0)
    return assay_exclude(call, "that the wrapper would call it");
  RUN_LAYER(arm_transpose_conv_s8_get_buffer_size(SHAPES), arm_transpose_conv_s8, &second, &params,
            &l.quant, TENSORS);
}

#if ARM_NN_ENABLE_F32

/* Here the padding offsets would move the whole result, so they stay 0. */
#define FLOAT(function, ...)                                                                    \
  CALLER(function) {                                                                            \
    BEGIN;                                                                                      \
    const cmsis_nn_transpose_conv_params_f32 params = {SPREAD(p), FLOAT_BOUNDS(p)};             \
    if (!give_scratch(                                                                          \
            call, &second,                                                                      \
            arm_transpose_conv_f32_get_reverse_conv_buffer_size(&params, &l.input, &l.filter))) \
      return OUT_OF_MEMORY;                                                                     \
    RUN_LAYER(arm_transpose_conv_f32_get_buffer_size(SHAPES), function, &second, &params,       \
              __VA_ARGS__);                                                                     \
  }

FLOAT(arm_transpose_conv_nhwc_f32, TENSORS)
FLOAT(arm_transpose_conv_f32, TENSORS, ARM_NN_LAYOUT_NHWC)
FLOAT(arm_transpose_conv_wrapper_f32, TENSORS, ARM_NN_LAYOUT_NHWC)

#endif
