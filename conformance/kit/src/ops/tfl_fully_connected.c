#include "assay/tfl_fully_connected.h"

#include "parameters.h"

assay_fully_connected_params assay_fully_connected_prepared(assay_call* call) {
  assay_pause_meter(assay_job_of(call));
  const int32_t rows = assay_int32_at(call, 7);
  const int32_t depth = assay_int32_at(call, 8);
  const int32_t channels = call->inputs[1].rank == 2 ? call->inputs[1].shape[0] : 0;
  const assay_ratios ratios = assay_ratios_at(call, 5);
  const assay_fully_connected_params params = {
      .activation_min = assay_int32_at(call, 1),
      .activation_max = assay_int32_at(call, 2),
      .input_offset = assay_int32_at(call, 3),
      .output_offset = assay_int32_at(call, 4),
      .multipliers = ratios.multipliers,
      .shifts = ratios.shifts,
      .rows = rows,
      .depth = depth,
      .per_channel = assay_int32_at(call, 9) != 0,
      .input_dims = {rows, 1, 1, depth},
      .filter_dims = {depth, 1, 1, channels},
      .output_dims = {rows, 1, 1, channels},
      .bias = assay_bias_of(call),
      .filter_offset = assay_int32_at(call, 10),
  };
  assay_resume_meter(assay_job_of(call));
  return params;
}
