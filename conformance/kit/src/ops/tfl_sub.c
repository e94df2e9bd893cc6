#include "assay/tfl_sub.h"

#include "../job.h"

static int64_t scalar(assay_call* call, uint8_t tag) {
  return assay_first_integer(assay_parameter(call, tag), 0);
}

assay_sub_params assay_sub_prepared(assay_call* call) {
  assay_pause_meter(assay_job_of(call));
  const int64_t min = scalar(call, 1);
  const int64_t max = scalar(call, 2);
  const assay_sub_params params = {
      .left_shift = (int32_t)scalar(call, 3),
      .input1_offset = (int32_t)scalar(call, 4),
      .input1_multiplier = (int32_t)scalar(call, 5),
      .input1_shift = (int32_t)scalar(call, 6),
      .input2_offset = (int32_t)scalar(call, 7),
      .input2_multiplier = (int32_t)scalar(call, 8),
      .input2_shift = (int32_t)scalar(call, 9),
      .output_offset = (int32_t)scalar(call, 10),
      .output_multiplier = (int32_t)scalar(call, 11),
      .output_shift = (int32_t)scalar(call, 12),
      .power_of_two = scalar(call, 13) != 0,
      .activation_min = (int32_t)min,
      .activation_max = (int32_t)max,
      .int64_activation_min = min,
      .int64_activation_max = max,
      .float_activation_min = assay_float_of(min),
      .float_activation_max = assay_float_of(max),
  };
  assay_resume_meter(assay_job_of(call));
  return params;
}
