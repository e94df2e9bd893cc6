/* A case as a model, for an interpreter. */
#include "bytes.h"
#include "job.h"

const void* assay_model(assay_call* call, size_t* size) {
  enum { ALIGNMENT = 16 }; /* what converters give a model's buffers */
  assay_job* job = assay_job_of(call);
  const assay_span model = assay_field(job->request, ASSAY_REQUEST_MODEL);
  *size = assay_span_size(model);
  if (!model.begin) {
    assay_fail(job, ASSAY_STATUS_MISUSE, "no model: set .model for the op");
    return NULL;
  }
  assay_pause_meter(job);
  void* copy = assay_take(job->arena, *size, ALIGNMENT);
  if (copy) memcpy(copy, model.begin, *size);
  assay_resume_meter(job);
  return copy;
}

/* A file cannot tell an empty constant from a variable. */
const assay_tensor* assay_model_input(const assay_call* call, size_t position) {
  for (const assay_tensor* x = call->inputs; x != call->inputs + call->input_count; ++x) {
    if (x->type && (!x->constant || x->count == 0) && position-- == 0) return x;
  }
  return NULL;
}
