/* Prepared parameters of tfl.sub. Public and stable. docs/ops/tfl.sub.md gives the formulas. */
#ifndef ASSAY_TFL_SUB_H
#define ASSAY_TFL_SUB_H

#include "assay/kit.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Input offsets are minus the zero point; the output offset is the zero point. A multiplier stands
 * for multiplier * 2^(shift - 31): a positive shift is to the left, and here none is positive. */
typedef struct assay_sub_params {
  int32_t left_shift;
  int32_t input1_offset;
  int32_t input1_multiplier;
  int32_t input1_shift;
  int32_t input2_offset;
  int32_t input2_multiplier;
  int32_t input2_shift;
  int32_t output_offset;
  int32_t output_multiplier;
  int32_t output_shift;
  bool power_of_two; /* i16 only: of the above, just the two input shifts apply */

  /* Use the pair that suits the type. */
  int32_t activation_min;
  int32_t activation_max;
  int64_t int64_activation_min;
  int64_t int64_activation_max;
  float float_activation_min;
  float float_activation_max;
} assay_sub_params;

/* The op's entry must have `.prepared = true`. */
assay_sub_params assay_sub_prepared(assay_call* call);

#ifdef __cplusplus
}
#endif

#endif
