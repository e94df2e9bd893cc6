#include "adapter.h"

#include "routines/convolution.h"

assay_status bare_run_conv_2d(assay_call* call) {
  const assay_conv_2d_params params = assay_conv_2d_prepared(call);
  bare_run_convolution(call, &params);
  return ASSAY_OK;
}
