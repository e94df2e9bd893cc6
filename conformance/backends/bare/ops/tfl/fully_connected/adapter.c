#include "adapter.h"

#include <assay/tfl_fully_connected.h>

#include "routines/convolution.h"
#include "routines/rescale.h"
#include "routines/weights.h"

/* Such weights are rare, so every variant takes this loop. */
static void multiply_with_zero_point(const assay_fully_connected_params* p, const int8_t* x,
                                     const int8_t* weights, int32_t zero_point, int8_t* y) {
  for (int32_t row = 0; row < p->rows; ++row, x += p->depth) {
    const int8_t* w = weights;
    for (int32_t c = 0; c < p->output_dims.c; ++c) {
      uint32_t sum = p->bias ? (uint32_t)p->bias[c] : 0;
      for (int32_t i = 0; i < p->depth; ++i)
        sum += (uint32_t)((x[i] + p->input_offset) * (*w++ - zero_point));
      const int32_t scaled = bare_rescale((int32_t)sum, p->multipliers[c], p->shifts[c]);
      *y++ = (int8_t)bare_clamp(scaled + p->output_offset, p->activation_min, p->activation_max);
    }
  }
}

/* A 1x1 convolution of an image with a pixel for each row. */
static assay_conv_2d_params as_convolution(const assay_fully_connected_params* p) {
  const int32_t channels = p->output_dims.c;
  return (assay_conv_2d_params){.input_offset = p->input_offset,
                                .output_offset = p->output_offset,
                                .stride_w = 1,
                                .stride_h = 1,
                                .dilation_w = 1,
                                .dilation_h = 1,
                                .activation_min = p->activation_min,
                                .activation_max = p->activation_max,
                                .multipliers = p->multipliers,
                                .shifts = p->shifts,
                                .input_dims = {1, 1, p->rows, p->depth},
                                .filter_dims = {channels, 1, 1, p->depth},
                                .output_dims = {1, 1, p->rows, channels},
                                .bias = p->bias};
}

assay_status bare_run_fully_connected(assay_call* call) {
  const assay_fully_connected_params p = assay_fully_connected_prepared(call);
  const int32_t zero_point = call->inputs[1].zero_point;
  if (p.multipliers && zero_point != 0) {
    const int8_t* weights = bare_weights_of(call);
    if (weights)
      multiply_with_zero_point(&p, call->inputs[0].data, weights, zero_point,
                               call->outputs[0].data);
    return ASSAY_OK;
  }
  const assay_conv_2d_params params = as_convolution(&p);
  bare_run_convolution(call, &params);
  return ASSAY_OK;
}

static assay_status run_fully_connected16(assay_call* call, bool is_wide) {
  const assay_fully_connected_params p = assay_fully_connected_prepared(call);
  const assay_conv_2d_params params = as_convolution(&p);
  bare_run_convolution16(call, &params, is_wide);
  return ASSAY_OK;
}

assay_status bare_run_fully_connected_wide(assay_call* call) {
  return run_fully_connected16(call, true);
}
assay_status bare_run_fully_connected_b32(assay_call* call) {
  return run_fully_connected16(call, false);
}
