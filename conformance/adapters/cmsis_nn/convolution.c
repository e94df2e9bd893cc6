#include <assay/tfl_conv_2d.h>
#include <string.h>

#include "layer.h"

#define BEGIN                                                  \
  const assay_conv_2d_params p = assay_conv_2d_prepared(call); \
  layer l = LAYER_OF(p)
#define BEGIN_INTEGER \
  BEGIN;              \
  const cmsis_nn_conv_params params = {OFFSETS(p), WINDOW(p), DILATION(p), INTEGER_BOUNDS(p)}

#define INTEGER(function, scratch_size)                            \
  CALLER(function) {                                               \
    BEGIN_INTEGER;                                                 \
    RUN_LAYER(scratch_size, function, &params, &l.quant, TENSORS); \
  }

INTEGER(arm_convolve_1x1_s8_fast, arm_convolve_1x1_s8_fast_get_buffer_size(&l.input))
INTEGER(arm_convolve_1x1_s8, 0)
INTEGER(arm_convolve_wrapper_s8, arm_convolve_wrapper_s8_get_buffer_size(SHAPES))
INTEGER(arm_convolve_1x1_s4_fast, arm_convolve_1x1_s4_fast_get_buffer_size(&l.input))
INTEGER(arm_convolve_1x1_s4, 0)
INTEGER(arm_convolve_s4, arm_convolve_s4_get_buffer_size(&l.input, &l.filter))
INTEGER(arm_convolve_wrapper_s4, arm_convolve_wrapper_s4_get_buffer_size(SHAPES))

CALLER(arm_convolve_s8) {
  BEGIN_INTEGER;
  RUN_LAYER(arm_convolve_s8_get_buffer_size(&l.input, &l.filter), arm_convolve_s8, &params,
            &l.quant, INPUTS(p.bias), NULL, &l.output, OUT);
}

static const char whole_words[] = "that stride_w times the channels is a multiple of 4";

CALLER(arm_convolve_1_x_n_s8) {
  BEGIN_INTEGER;
  if (p.stride_w % 4 * l.input.c % 4 != 0) return assay_exclude(call, whole_words);
  if (l.output.w % 4 != 0) return assay_exclude(call, "that the output's width is a multiple of 4");
  RUN_LAYER(arm_convolve_1_x_n_s8_get_buffer_size(SHAPES), arm_convolve_1_x_n_s8, &params, &l.quant,
            TENSORS);
}

CALLER(arm_convolve_1_x_n_s4) {
  BEGIN_INTEGER;
  if (p.stride_w % 4 * l.input.c % 4 != 0) return assay_exclude(call, whole_words);
  RUN_LAYER(arm_convolve_1_x_n_s4_get_buffer_size(SHAPES), arm_convolve_1_x_n_s4, &params, &l.quant,
            TENSORS);
}

CALLER(arm_convolve_even_s4) {
  BEGIN_INTEGER;
  if (l.filter.h & l.filter.w & l.filter.c & 1)
    return assay_exclude(call, "that a filter has an even number of weights");
  if (!p.multipliers ||
      !give_scratch(call, &l.context, arm_convolve_s4_get_buffer_size(&l.input, &l.filter)))
    return OUT_OF_MEMORY;
  const arm_cmsis_nn_status status = arm_convolve_even_s4(&l.context, &params, &l.quant, TENSORS);
  if (status == ARM_CMSIS_NN_NO_IMPL_ERROR) return assay_exclude(call, "that the core has Helium");
  return answer(call, status);
}

#define SIXTEEN_BITS(function, scratch_size)                                             \
  CALLER(function) {                                                                     \
    BEGIN_INTEGER;                                                                       \
    const cmsis_nn_bias_data bias = {.data = p.bias,                                     \
                                     .is_int32_bias = has_a_32_bit_bias(call, p.bias)};  \
    RUN_LAYER(scratch_size, function, &params, &l.quant, INPUTS(&bias), &l.output, OUT); \
  }

/* The width also decides how a sum is rounded, so it matters without a bias too. */
static bool has_a_32_bit_bias(assay_call* call, const void* bias) {
  return bias ? call->inputs[2].element_size == sizeof(int32_t)
              : strcmp(assay_attr_text(call, "quantized_bias_type"), "INT32") == 0;
}

SIXTEEN_BITS(arm_convolve_s16, arm_convolve_s16_get_buffer_size(&l.input, &l.filter))
SIXTEEN_BITS(arm_convolve_wrapper_s16, arm_convolve_wrapper_s16_get_buffer_size(SHAPES))

#if ARM_NN_ENABLE_F32

#define FLOAT(function, scratch_size, ...)                                             \
  CALLER(function) {                                                                   \
    BEGIN;                                                                             \
    const cmsis_nn_conv_params_f32 params = {WINDOW(p), DILATION(p), FLOAT_BOUNDS(p)}; \
    RUN_LAYER(scratch_size, function, &params, __VA_ARGS__);                           \
  }

FLOAT(arm_convolve_1x1_nhwc_f32, arm_convolve_1x1_f32_get_buffer_size(SHAPES, ARM_NN_LAYOUT_NHWC),
      TENSORS)
FLOAT(arm_convolve_1x1_f32, arm_convolve_1x1_f32_get_buffer_size(SHAPES, ARM_NN_LAYOUT_NHWC),
      TENSORS, ARM_NN_LAYOUT_NHWC)
FLOAT(arm_convolve_1_x_n_nhwc_f32,
      arm_convolve_1_x_n_f32_get_buffer_size(SHAPES, ARM_NN_LAYOUT_NHWC), TENSORS)
FLOAT(arm_convolve_1_x_n_f32, arm_convolve_1_x_n_f32_get_buffer_size(SHAPES, ARM_NN_LAYOUT_NHWC),
      TENSORS, ARM_NN_LAYOUT_NHWC)
FLOAT(arm_convolve_nhwc_f32, arm_convolve_f32_get_buffer_size(SHAPES, ARM_NN_LAYOUT_NHWC), TENSORS)
FLOAT(arm_convolve_f32, arm_convolve_f32_get_buffer_size(SHAPES, ARM_NN_LAYOUT_NHWC), TENSORS,
      ARM_NN_LAYOUT_NHWC)
FLOAT(arm_convolve_wrapper_f32, arm_convolve_wrapper_f32_get_buffer_size(SHAPES), TENSORS)

#endif
