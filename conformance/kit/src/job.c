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
    if (tag > ASSAY_REQUEST_STATES) assay_fail(job, ASSAY_STATUS_UNSUPPORTED, "needs a newer kit");
  }
  const int64_t entry = assay_integer_field(job->request, ASSAY_REQUEST_ENTRY, -1);
  if (rest.begin != rest.end || entry < 0 || entry >= (int64_t)job->backend->op_count ||
      !job->backend->ops[entry].run) {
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

/* Appends the results, unless they are those of the first run: a run that is left out gave those.
 */
static bool append_run(assay_job* job, assay_span* first) {
  assay_arena* arena = job->arena;
  uint8_t* const marker = arena->low;
  assay_put_size_field(arena, ASSAY_REPLY_RUN, job->run.index);
  assay_span results = {arena->low, NULL};
  run_kernel(job);
  results.end = arena->low;
  const size_t size = (size_t)(results.end - results.begin);
  if (!first->begin) {
    *first = results;
  } else if (size == assay_span_size(*first) && memcmp(results.begin, first->begin, size) == 0) {
    arena->low = marker;
  }
  return job->status == ASSAY_STATUS_OK && !arena->exhausted;
}

void assay_run_job(assay_job* job) {
  assay_arena* arena = job->arena;
  assay_run* run = &job->run;
  uint8_t* const high = arena->high;
  const ptrdiff_t slots = (ptrdiff_t)job->port->fenced_slots;
  assay_span runs = job->request;
  assay_span first = {NULL, NULL};
  find_op(job);
  if (job->status != ASSAY_STATUS_OK) return;
  for (; assay_next_tagged(&runs, ASSAY_REQUEST_RUN, &run->offsets); ++run->index) {
    run->placement = assay_next_size(&run->offsets);
    run->fill = (uint8_t)assay_next_size(&run->offsets);

    /* With more buffers than fences, the run is repeated until each has had its turn. Of the
     * results that differ from the first run's, the earliest are kept. */
    run->results = arena->low;
    ptrdiff_t had_their_turn = 0;
    do {
      uint8_t* const kept = arena->low;
      arena->high = high;
      run->next_fenced = -had_their_turn;
      if (!append_run(job, &first)) return;
      if (kept != run->results) arena->low = kept;
      had_their_turn += slots;
    } while (run->index > 0 && slots > 0 && run->next_fenced > slots);
  }
}

static void put_fault(const assay_job* job) {
  const assay_buffer* buffer = job->faulty_buffer;
  const int64_t numbers[] = {job->fault, buffer->role, buffer->index,
                             (intptr_t)((uintptr_t)job->fault_address - (uintptr_t)buffer->data),
                             (int64_t)buffer->size};
  assay_put_integers_field(job->arena, ASSAY_REPLY_FAULT, numbers,
                           sizeof numbers / sizeof *numbers);
}

static void put_trace(const assay_job* job) {
  const int64_t* numbers = NULL;
  const size_t count = job->port->take_trace(job->port->context, &numbers);
  assay_put_integers_field(job->arena, ASSAY_REPLY_TRACE, numbers, count);
}

void assay_finish_reply(assay_job* job, uint8_t* reply) {
  assay_arena* arena = job->arena;
  const bool faulted = job->status == ASSAY_STATUS_MEMORY_FAULT;
  if (faulted || job->status == ASSAY_STATUS_CRASH) arena->exhausted = false;
  if (job->status != ASSAY_STATUS_OK) {
    /* A fence stopped the access, so the runs before it stand. */
    arena->low = faulted && job->fault == ASSAY_FAULT_TOUCHED_FENCE && job->op->function
                     ? job->run.results
                     : reply;
    assay_put_size_field(arena, ASSAY_REPLY_RUN, job->run.index);
    assay_put_text_field(arena, ASSAY_REPLY_MESSAGE, job->message);
    if (faulted) put_fault(job);
    if (job->pc != 0) assay_put_size_field(arena, ASSAY_REPLY_PC, job->pc);
  } else if (job->port->lap || job->port->stack_limit) {
    assay_put_integers_field(arena, ASSAY_REPLY_COST, job->cost, ASSAY_COST_NUMBERS);
  }
  if (job->port->take_trace) put_trace(job);
  assay_put_size_field(arena, ASSAY_REPLY_STATUS, job->status);
}
