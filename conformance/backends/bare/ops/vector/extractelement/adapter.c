#include "adapter.h"

#include "kernel.h"

assay_status bare_run_extractelement(assay_call* call) {
  const assay_tensor* vector = &call->inputs[0];
  const assay_tensor* position = call->input_count > 1 ? &call->inputs[1] : NULL;
  const bool has_position = position && position->type;
  bare_extractelement(vector->data, vector->count, vector->element_size,
                      has_position ? position->data : NULL,
                      has_position ? position->element_size : 0, call->outputs[0].data);
  return ASSAY_OK;
}
