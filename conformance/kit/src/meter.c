/* Calls the kernel, and measures what that costs on a port that can tell. */
#include "job.h"
#include "protocol.h"
#include "registers.h"

#define PAINT UINT32_C(0xa55a6996)

enum { GUARD_WORDS = 8, OWN_FRAME_WORDS = 8 };

static volatile uint32_t* lowest_touched(const assay_job* job, uintptr_t top) {
  volatile uint32_t* word = job->port->stack_limit;
  while ((uintptr_t)word < top && *word == PAINT) ++word;
  return word;
}

/* Paints what the last kernel touched, up to just below its own frame, and returns where that is.
 */
static uintptr_t paint_stack(const assay_job* job) {
  volatile uint32_t mark = 0;
  const uintptr_t top = (uintptr_t)&mark;
  volatile uint32_t* word = lowest_touched(job, top);
  while ((uintptr_t)(word + OWN_FRAME_WORDS) < top) *word++ = PAINT;
  return top; /* NOLINT(clang-diagnostic-return-stack-address): it is only compared */
}

static bool counts(const assay_job* job) { return job->port->lap && job->run.index == 0; }

void assay_resume_meter(assay_job* job) {
  if (counts(job)) job->port->lap(job->port->context);
}

void assay_pause_meter(assay_job* job) {
  if (!counts(job)) return;
  const uint32_t lap = job->port->lap(job->port->context);
  int64_t* const total = &job->cost[ASSAY_COST_INSTRUCTIONS];
  *total = lap == UINT32_MAX || *total < 0 ? -1 : *total + lap;
}

static assay_status run_metered(assay_job* job) {
  /* Inlined, it would paint over the frame of its caller. */
  uintptr_t (*const volatile paint)(const assay_job*) = paint_stack;
  const uint32_t* const limit = job->port->stack_limit;
  const uintptr_t top = limit ? paint(job) : 0;
  const assay_status status = assay_call_checked(job);
  if (counts(job)) job->cost[ASSAY_COST_INSTRUCTIONS] -= ASSAY_CHECK_INSTRUCTIONS;
  if (!limit) return status;
  const volatile uint32_t* const lowest = lowest_touched(job, top);
  const int64_t used = (intptr_t)(top - (uintptr_t)lowest) - ASSAY_CHECK_STACK;
  if (used > job->cost[ASSAY_COST_STACK]) job->cost[ASSAY_COST_STACK] = used;
  if (lowest < limit + GUARD_WORDS) {
    job->status = ASSAY_STATUS_CRASH;
    job->message = "stack overrun";
  }
  return status;
}

bool assay_call_kernel(assay_job* job) {
  assay_forbid_guards(job, true);
  job->in_kernel = true;
  const assay_status status = run_metered(job);
  job->in_kernel = false;
  if (job->port->yield) job->port->yield(job->port->context);
  if (job->status == ASSAY_STATUS_CRASH) return false;
  if (status == ASSAY_UNSUPPORTED) assay_fail(job, ASSAY_STATUS_UNSUPPORTED, NULL);
  if (status != ASSAY_OK) assay_fail(job, ASSAY_STATUS_REJECTED, NULL);
  assay_check_buffers(job);
  return job->status == ASSAY_STATUS_OK && !job->arena->exhausted;
}
