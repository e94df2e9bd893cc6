/* Prepared parameters of tfl.fully_connected. Public and stable.
 * docs/ops/tfl.fully_connected.md gives the formulas. */
#ifndef ASSAY_TFL_FULLY_CONNECTED_H
#define ASSAY_TFL_FULLY_CONNECTED_H

#include "assay/layers.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct assay_fully_connected_params {
  /* cmsis_nn_fc_params, whose filter_offset is at the end */
  int32_t input_offset;  /* minus the zero point */
  int32_t output_offset; /* the zero point */
  int32_t activation_min;
  int32_t activation_max;

  /* cmsis_nn_quant_params. Each array has O entries, and lasts until the kernel returns. A pair
   * stands for multiplier * 2^(shift - 31): a positive shift is to the left. */
  int32_t* multipliers;
  int32_t* shifts;
  bool per_channel; /* if not, all pairs are the same */

  int32_t rows;
  int32_t depth;
  assay_dims input_dims;  /* [rows, 1, 1, depth] */
  assay_dims filter_dims; /* [depth, 1, 1, O], as CMSIS-NN has it; the weights are [O, depth] */
  assay_dims output_dims; /* [rows, 1, 1, O] */
  const int32_t* bias;    /* the third input's data, or NULL if it is absent */

  /* Minus the zero point of the weights: add it to each. It is 0 unless the op's entry has the
   * limit weight_zero_point<=1. */
  int32_t filter_offset;
} assay_fully_connected_params;

/* The op's entry must have `.prepared = true`. If memory is short, `multipliers` is NULL: just
 * return, and the case counts as too large. */
assay_fully_connected_params assay_fully_connected_prepared(assay_call* call);

#ifdef __cplusplus
}
#endif

#endif
