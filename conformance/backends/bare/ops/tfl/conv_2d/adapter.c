#include "adapter.h"

#include "routines/convolution.h"

assay_status bare_run_conv_2d(assay_call* call) {
  const assay_conv_2d_params params = assay_conv_2d_prepared(call);
  bare_run_convolution(call, &params);
  return ASSAY_OK;
}

static assay_status run_conv16(assay_call* call, bool is_wide) {
  const assay_conv_2d_params params = assay_conv_2d_prepared(call);
  bare_run_convolution16(call, &params, is_wide);
  return ASSAY_OK;
}

assay_status bare_run_conv_2d_wide(assay_call* call) { return run_conv16(call, true); }
assay_status bare_run_conv_2d_b32(assay_call* call) { return run_conv16(call, false); }
