#include "adapter.h"

#include "kernel.h"
#include "routines/weights.h"

assay_status bare_run_depthwise_conv_2d(assay_call* call) {
  const assay_depthwise_conv_2d_params params = assay_depthwise_conv_2d_prepared(call);
  if (!params.multipliers || call->outputs[0].count == 0) return ASSAY_OK;
  const int8_t* w = bare_weights_of(call);
  if (!w) return ASSAY_OK;
  void* scratch = NULL;
#ifdef BARE_HELIUM
  scratch = assay_scratch(call, bare_depthwise_scratch_size(&params), sizeof(int32_t));
  if (!scratch) return ASSAY_OK;
  bare_fill_depthwise_scratch(&params, w, scratch);
#endif
  bare_depthwise(&params, call->inputs[0].data, w, call->outputs[0].data, scratch);
  return ASSAY_OK;
}
