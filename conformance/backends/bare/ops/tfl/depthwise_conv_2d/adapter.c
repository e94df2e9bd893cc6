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

static assay_status run_depthwise16(assay_call* call, bool is_wide) {
  const assay_depthwise_conv_2d_params p = assay_depthwise_conv_2d_prepared(call);
  if (!p.multipliers || call->outputs[0].count == 0) return ASSAY_OK;
  const int8_t* w = bare_weights_of(call);
  const bare_scales16 scales = {
      bare_channel_scales16(call, p.multipliers, p.shifts, p.output_dims.c, is_wide), is_wide,
      p.activation_min, p.activation_max};
  if (w && scales.channels)
    bare_depthwise16(&p, &scales, call->inputs[0].data, w, call->outputs[0].data);
  return ASSAY_OK;
}

assay_status bare_run_depthwise_conv_2d_wide(assay_call* call) {
  return run_depthwise16(call, true);
}
assay_status bare_run_depthwise_conv_2d_b32(assay_call* call) {
  return run_depthwise16(call, false);
}
