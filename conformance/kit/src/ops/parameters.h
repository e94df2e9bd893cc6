/* Internal: prepared parameters by their tags. It is all inline, so that the kit's core has none of
 * it and an op's decoder is one source file. */
#ifndef ASSAY_PARAMETERS_H
#define ASSAY_PARAMETERS_H

#include "../job.h"
#include "assay/layers.h"

static inline int64_t assay_number_at(assay_call* call, uint8_t tag) {
  return assay_first_integer(assay_parameter(call, tag), 0);
}

/* Fills int32_t members that stand side by side, in the order of their tags. */
static inline void assay_read_run(assay_call* call, uint8_t first, uint8_t last, char* members) {
  for (uint8_t tag = first; tag <= last; ++tag, members += sizeof(int32_t))
    *(int32_t*)members = (int32_t)assay_number_at(call, tag);
}

/* Returns the count. */
static inline int8_t assay_list_at(assay_call* call, uint8_t tag, int32_t* values,
                                   size_t capacity) {
  return (int8_t)assay_read_int32s(assay_parameter(call, tag), values, capacity);
}

/* It is placed and checked as an input is, since a runtime keeps it from one call to the next. */
static inline int32_t* assay_int32s_at(assay_call* call, uint8_t tag) {
  assay_job* job = assay_job_of(call);
  assay_buffer* buffer = job->buffers;
  for (; buffer != job->buffers + job->buffer_count; ++buffer) {
    if (buffer->role == ASSAY_ROLE_PARAMETER && buffer->index == tag) return (void*)buffer->data;
  }
  const assay_span integers = assay_parameter(call, tag);
  const size_t count = assay_read_int32s(integers, NULL, 0);
  int32_t* values = assay_take(job->arena, count * sizeof *values, sizeof *values);
  if (!values || count == 0) return NULL;
  assay_read_int32s(integers, values, count);
  ++job->buffer_count;
  *buffer = (assay_buffer){.size = count * sizeof *values,
                           .original = (const uint8_t*)values,
                           .index = tag,
                           .role = ASSAY_ROLE_PARAMETER};
  const size_t needed = job->backend->alignment;
  return assay_place(job, buffer, needed > sizeof *values ? needed : sizeof *values);
}

/* An entry that forgot `.prepared` gets invalid cases too, which may have any rank. */
static inline assay_dims assay_dims_of(const assay_tensor* tensor) {
  const int32_t* shape = tensor->shape;
  if (tensor->rank != 4) return (assay_dims){0, 0, 0, 0};
  return (assay_dims){shape[0], shape[1], shape[2], shape[3]};
}

static inline int32_t assay_weight_rows(const assay_call* call) {
  return call->inputs[1].rank == 2 ? call->inputs[1].shape[0] : 0;
}

static inline const int32_t* assay_bias_of(const assay_call* call) {
  return call->input_count > 2 ? call->inputs[2].data : NULL;
}

#endif
