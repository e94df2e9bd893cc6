/* The IEEE result is right under every fastmath flag, so no attribute is read. */
#include "adapter.h"

#include "kernels.h"

assay_status bare_run_subf_f16(assay_call* call) {
  const assay_tensor* y = &call->outputs[0];
  bare_subf_f16(call->inputs[0].data, call->inputs[1].data, y->data, y->count);
  return ASSAY_OK;
}

assay_status bare_run_subf_bf16(assay_call* call) {
  const assay_tensor* y = &call->outputs[0];
  bare_subf_bf16(call->inputs[0].data, call->inputs[1].data, y->data, y->count);
  return ASSAY_OK;
}

assay_status bare_run_subf_f32(assay_call* call) {
  const assay_tensor* y = &call->outputs[0];
  bare_subf_f32(call->inputs[0].data, call->inputs[1].data, y->data, y->count);
  return ASSAY_OK;
}

assay_status bare_run_subf_f64(assay_call* call) {
  const assay_tensor* y = &call->outputs[0];
  bare_subf_f64(call->inputs[0].data, call->inputs[1].data, y->data, y->count);
  return ASSAY_OK;
}
