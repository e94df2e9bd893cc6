/* Internal: one request, from its decoding to its reply. */
#ifndef ASSAY_JOB_H
#define ASSAY_JOB_H

#include "assay/kit.h"
#include "fields.h"
#include "protocol.h"

enum { ASSAY_MAX_SCRATCH = 8, ASSAY_MAX_PARAMETER_ARRAYS = 2 };

/* Guard bytes surround the data as far as the region allows. */
typedef struct assay_buffer {
  uint8_t* region; /* NULL until it is placed */
  uint8_t* region_end;
  uint8_t* data;
  size_t size;
  const uint8_t* original; /* of one that must stay as it is */
  uint16_t index;          /* within its role; a parameter's tag */
  uint8_t role;
  bool is_fenced;
} assay_buffer;

typedef struct assay_run {
  int index;
  size_t placement;
  uint8_t fill;
  assay_span offsets;
  uint8_t* results; /* where its part of the reply starts */
  /* The port's slot for the next buffer. Those before 0 or past its last have no fences. */
  ptrdiff_t next_fenced;
  uint16_t scratch_count;
} assay_run;

typedef struct assay_job {
  assay_call call; /* first, so that a kernel's call leads back to its job */
  const assay_backend* backend;
  const assay_port* port;
  assay_arena* arena;
  assay_span request;
  assay_span sweep; /* its `begin` is NULL for an ordinary case */
  const assay_op* op;
  assay_tensor* tensors; /* inputs, then outputs */
  assay_buffer* buffers; /* one a slot: inputs, outputs, then what the kernel asks for */
  size_t buffer_count;
  assay_run run;
  int status;
  const char* message;
  bool in_kernel;
  uintptr_t pc;                     /* of a crash or a fault */
  const void* const* stored_inputs; /* in place of data in the request */
  int fault;                        /* ASSAY_FAULT_... */
  const assay_buffer* faulty_buffer;
  const void* fault_address;
  int64_t cost[ASSAY_COST_NUMBERS]; /* 0 or less where it is not known */
} assay_job;

static inline assay_job* assay_job_of(assay_call* call) { return (assay_job*)call; }

/* The first trouble decides the reply. */
static inline void assay_fail(assay_job* job, int status, const char* message) {
  if (job->status != ASSAY_STATUS_OK) return;
  job->status = status;
  job->message = message;
}

/* job.c: runs the request and appends its results; then the rest of the reply, from `reply` on. */
void assay_preview_job(assay_job* job);
void assay_run_job(assay_job* job);
void assay_finish_reply(assay_job* job, uint8_t* reply);

/* meter.c: one call on placed buffers. False if that went wrong. The kit's own work for a kernel
 * goes between a pause and a resume. */
bool assay_call_kernel(assay_job* job);
void assay_pause_meter(assay_job* job);
void assay_resume_meter(assay_job* job);

/* convention.c: the call itself, with the meter on. */
assay_status assay_call_checked(assay_job* job);

/* sweep.c */
void assay_run_sweep(assay_job* job);

/* tensors.c */
bool assay_decode_tensors(assay_job* job);
bool assay_count_elements(assay_tensor* tensor);
void assay_put_output(assay_arena* arena, const assay_tensor* output);

/* buffers.c */
bool assay_lay_out(assay_job* job); /* decodes and places the tensors */
void* assay_place_tensor(assay_job* job, size_t slot);
void* assay_place(assay_job* job, assay_buffer* buffer, size_t alignment);
void assay_record_fault(assay_job* job, int what, const assay_buffer* buffer, const void* address);
void assay_forbid_guards(const assay_job* job, bool are_forbidden);
void assay_check_buffers(assay_job* job);
bool assay_blame_fence(assay_job* job, const void* address);

/* call.c: a prepared parameter, by its position from 1. */
assay_span assay_parameter(assay_call* call, uint8_t tag);

#endif
