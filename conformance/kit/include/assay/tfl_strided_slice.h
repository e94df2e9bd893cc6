/* Prepared parameters of tfl.strided_slice. Public and stable. */
#ifndef ASSAY_TFL_STRIDED_SLICE_H
#define ASSAY_TFL_STRIDED_SLICE_H

#include "assay/kit.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Laid out as onert-micro's StridedSliceParams. Indices and masks are the case's own: nothing is
 * wrapped, clamped, padded or expanded. */
typedef struct assay_strided_slice_params {
  int8_t start_indices_count;
  int32_t start_indices[5];
  int8_t stop_indices_count;
  int32_t stop_indices[5];
  int8_t strides_count;
  int32_t strides[5];
  int16_t begin_mask;
  int16_t ellipsis_mask;
  int16_t end_mask;
  int16_t new_axis_mask;
  int16_t shrink_axis_mask;
} assay_strided_slice_params;

/* The op's entry must have `.prepared = true`. The kernel may change its copy. */
assay_strided_slice_params assay_strided_slice_prepared(assay_call* call);

#ifdef __cplusplus
}
#endif

#endif
