#include "assay/tfl_strided_slice.h"

#include "../job.h"

static int8_t list(assay_call* call, uint8_t tag, int32_t values[5]) {
  return (int8_t)assay_read_int32s(assay_parameter(call, tag), values, 5);
}

static int16_t mask(assay_call* call, uint8_t tag) {
  return (int16_t)assay_first_integer(assay_parameter(call, tag), 0);
}

assay_strided_slice_params assay_strided_slice_prepared(assay_call* call) {
  assay_pause_meter(assay_job_of(call));
  assay_strided_slice_params params = {0};
  params.start_indices_count = list(call, 1, params.start_indices);
  params.stop_indices_count = list(call, 2, params.stop_indices);
  params.strides_count = list(call, 3, params.strides);
  params.begin_mask = mask(call, 4);
  params.ellipsis_mask = mask(call, 5);
  params.end_mask = mask(call, 6);
  params.new_axis_mask = mask(call, 7);
  params.shrink_axis_mask = mask(call, 8);
  assay_resume_meter(assay_job_of(call));
  return params;
}
