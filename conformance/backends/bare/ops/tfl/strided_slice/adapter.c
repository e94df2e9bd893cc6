#include "adapter.h"

#include "kernel.h"

assay_status bare_run_strided_slice(assay_call* call) {
  const assay_strided_slice_params params = assay_strided_slice_prepared(call);
  const assay_tensor* x = &call->inputs[0];
  bare_strided_slice(&params, x->rank, x->shape, x->element_size, x->data, call->outputs[0].data);
  return ASSAY_OK;
}
