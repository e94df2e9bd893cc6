/* Runs a request's kernel once for each placement that it lists. */
#include "job.h"

#include "bytes.h"
#include "protocol.h"

static const char malformed[] = "malformed request";

static void find_op(assay_job* job) {
  assay_span rest = job->request;
  assay_span value;
  for (uint8_t tag = 0; assay_next_field(&rest, &tag, &value);) {
    if (tag == ASSAY_REQUEST_SWEEP) job->sweep = value;
    if (tag > ASSAY_REQUEST_SWEEP) assay_fail(job, ASSAY_STATUS_UNSUPPORTED, "needs a newer kit");
  }
  const int64_t entry = assay_first_integer(assay_field(job->request, ASSAY_REQUEST_ENTRY), -1);
  if (rest.begin != rest.end || entry < 0 || entry >= (int64_t)job->backend->op_count) {
    assay_fail(job, ASSAY_STATUS_MISUSE, malformed);
  } else {
    job->op = &job->backend->ops[entry];
  }
}

static void run_kernel(assay_job* job) {
  if (!assay_lay_out(job)) {
    assay_fail(job, ASSAY_STATUS_MISUSE, malformed);
    return;
  }
  if (job->sweep.begin) {
    assay_run_sweep(job);
  } else if (assay_call_kernel(job)) {
    for (size_t i = 0; i < job->call.output_count; ++i)
      assay_put_output(job->arena, &job->call.outputs[i]);
  }
}

void assay_preview_job(assay_job* job) {
  find_op(job);
  if (job->status != ASSAY_STATUS_OK || !job->op->preview || job->sweep.begin ||
      !assay_decode_tensors(job))
    return;
  for (size_t i = 0; i < job->call.input_count; ++i)
    job->tensors[i].data = (void*)job->buffers[i].original;
  job->op->preview(&job->call);
}

void assay_run_job(assay_job* job) {
  assay_arena* arena = job->arena;
  uint8_t* const high = arena->high;
  assay_span runs = job->request;
  assay_span first = {NULL, NULL};
  find_op(job);
  for (job->run.index = 0; job->status == ASSAY_STATUS_OK && !arena->exhausted &&
                           assay_next_tagged(&runs, ASSAY_REQUEST_RUN, &job->run.offsets);
       ++job->run.index) {
    int64_t fill = 0;
    assay_next_integer(&job->run.offsets, &job->run.placement);
    assay_next_integer(&job->run.offsets, &fill);
    job->run.fill = (uint8_t)fill;

    uint8_t* const marker = arena->low;
    assay_put_integer_field(arena, ASSAY_REPLY_RUN, job->run.index);
    assay_span results = {arena->low, NULL};
    arena->high = high;
    run_kernel(job);
    results.end = arena->low;
    if (job->status != ASSAY_STATUS_OK) return;
    if (job->run.index == 0) {
      first = results;
    } else if (assay_span_size(results) == assay_span_size(first) &&
               memcmp(results.begin, first.begin, assay_span_size(first)) == 0) {
      arena->low = marker; /* a run that is left out gave what the first did */
    }
  }
}

void assay_finish_reply(assay_job* job, uint8_t* reply) {
  assay_arena* arena = job->arena;
  const bool faulted = job->status == ASSAY_STATUS_MEMORY_FAULT;
  if (faulted || job->status == ASSAY_STATUS_CRASH) arena->exhausted = false;
  if (job->status != ASSAY_STATUS_OK) {
    arena->low = reply;
    assay_put_integer_field(arena, ASSAY_REPLY_RUN, job->run.index);
    assay_put_text_field(arena, ASSAY_REPLY_MESSAGE, job->message);
    if (faulted) assay_put_integers_field(arena, ASSAY_REPLY_FAULT, job->fault, 5);
    if (job->pc != 0) assay_put_integer_field(arena, ASSAY_REPLY_PC, (int64_t)job->pc);
  } else if (job->port->lap || job->port->stack_limit) {
    assay_put_integers_field(arena, ASSAY_REPLY_COST, job->cost, ASSAY_COST_NUMBERS);
  }
  assay_put_integer_field(arena, ASSAY_REPLY_STATUS, job->status);
}
