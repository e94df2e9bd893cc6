/* The arguments that the library's convolutions and matrix products have in common. */
#ifndef CMSIS_NN_LAYER_H
#define CMSIS_NN_LAYER_H

#include "adapter.h"

typedef struct layer {
  cmsis_nn_context context;
  cmsis_nn_per_channel_quant_params quant;
  cmsis_nn_dims input;
  cmsis_nn_dims filter;
  cmsis_nn_dims bias;
  cmsis_nn_dims output;
} layer;

/* From the prepared parameters of any of those ops. */
#define LAYER_OF(p)                                                                                \
  (layer) {                                                                                        \
    .quant = {.multiplier = (p).multipliers, .shift = (p).shifts},                                 \
    .input = dims_from((p).input_dims), .filter = dims_from((p).filter_dims),                      \
    .bias = {.n = 1, .h = 1, .w = 1, .c = (p).output_dims.c}, .output = dims_from((p).output_dims) \
  }

/* These expect the layer in `l`, the prepared parameters in `p`, and the library's in `params`. */
#define SHAPES &params, &l.input, &l.filter, &l.output
#define INPUTS(bias_data) &l.input, IN(0), &l.filter, IN(1), &l.bias, (bias_data)
#define TENSORS INPUTS((const void*)p.bias), &l.output, OUT

#define WINDOW(p)                                   \
  .stride = {.w = (p).stride_w, .h = (p).stride_h}, \
  .padding = {.w = (p).padding_w, .h = (p).padding_h}
#define DILATION(p) .dilation = {.w = (p).dilation_w, .h = (p).dilation_h}
#define INTEGER_BOUNDS(p) .activation = {.min = (p).activation_min, .max = (p).activation_max}
#define FLOAT_BOUNDS(p) \
  .activation = {.min = (p).float_activation_min, .max = (p).float_activation_max}
#define OFFSETS(p) .input_offset = (p).input_offset, .output_offset = (p).output_offset

/* The rest of a caller: it gives the layer its scratch, and makes the call. */
#define RUN_LAYER(scratch_size, function, ...)                                               \
  if (!p.multipliers || !give_scratch(call, &l.context, scratch_size)) return OUT_OF_MEMORY; \
  return answer(call, function(&l.context, __VA_ARGS__))

#endif
