/* What a kernel may ask of the kit while it runs. */
#include "bytes.h"
#include "job.h"
#include "protocol.h"

/* The message is copied, since it may live on the kernel's stack. */
static void fail_with_copy(assay_job* job, int status, const char* message) {
  const uint8_t* text = (const uint8_t*)(message ? message : "");
  const assay_span span = {text, text + assay_text_length((const char*)text)};
  assay_fail(job, status, assay_copy_text(job->arena, span));
}

assay_status assay_reject(assay_call* call, const char* why) {
  fail_with_copy(assay_job_of(call), ASSAY_STATUS_REJECTED, why);
  return ASSAY_REJECTED;
}

assay_status assay_decline(assay_call* call, const char* why) {
  fail_with_copy(assay_job_of(call), ASSAY_STATUS_UNSUPPORTED, why);
  return ASSAY_UNSUPPORTED;
}

assay_status assay_exclude(assay_call* call, const char* condition) {
  fail_with_copy(assay_job_of(call), ASSAY_STATUS_EXCLUDED, condition);
  return ASSAY_UNSUPPORTED;
}

assay_status assay_child_crashed(assay_call* call, const char* how) {
  fail_with_copy(assay_job_of(call), ASSAY_STATUS_CHILD_CRASHED, how);
  return ASSAY_REJECTED;
}

static void fail_on_attribute(assay_job* job, const char* name, size_t length) {
  static const char prefix[] = "the op has no attribute of that kind named ";
  char* message = assay_take(job->arena, sizeof prefix + length, 1);
  if (!message) return;
  memcpy(message, prefix, sizeof prefix - 1);
  memcpy(message + sizeof prefix - 1, name, length + 1);
  assay_fail(job, ASSAY_STATUS_MISUSE, message);
}

static assay_span attribute(assay_call* call, const char* name, uint8_t kind) {
  assay_job* job = assay_job_of(call);
  const size_t length = assay_text_length(name);
  assay_span fields;
  for (assay_span rest = job->request;
       assay_next_tagged(&rest, ASSAY_REQUEST_ATTRIBUTE, &fields);) {
    const assay_span its_name = assay_field(fields, ASSAY_ATTRIBUTE_NAME);
    if (its_name.begin && assay_span_size(its_name) == length &&
        memcmp(its_name.begin, name, length) == 0) {
      break;
    }
  }
  const assay_span value = assay_field(fields, kind);
  if (!value.begin) fail_on_attribute(job, name, length);
  return value;
}

int64_t assay_attr_int(assay_call* call, const char* name) {
  return assay_first_integer(attribute(call, name, ASSAY_ATTRIBUTE_INTEGERS), 0);
}

float assay_attr_float(assay_call* call, const char* name) {
  return assay_float_of(assay_first_integer(attribute(call, name, ASSAY_ATTRIBUTE_FLOAT), 0));
}

const char* assay_attr_text(assay_call* call, const char* name) {
  return assay_copy_text(assay_job_of(call)->arena, attribute(call, name, ASSAY_ATTRIBUTE_TEXT));
}

size_t assay_attr_ints(assay_call* call, const char* name, int32_t* values, size_t capacity) {
  return assay_read_int32s(attribute(call, name, ASSAY_ATTRIBUTE_INTEGERS), values, capacity);
}

assay_span assay_parameter(assay_call* call, uint8_t tag) {
  assay_job* job = assay_job_of(call);
  const assay_span value = assay_field(assay_field(job->request, ASSAY_REQUEST_PREPARED), tag);
  if (!value.begin) {
    assay_fail(job, ASSAY_STATUS_MISUSE, "no prepared parameters: set .prepared = true for the op");
  }
  return value;
}

void* assay_scratch(assay_call* call, size_t size, size_t alignment) {
  assay_job* job = assay_job_of(call);
  if (job->run.scratch_count == ASSAY_MAX_SCRATCH || alignment == 0 ||
      alignment > ASSAY_FULL_ALIGNMENT || (alignment & (alignment - 1)) != 0) {
    assay_fail(job, ASSAY_STATUS_MISUSE, "assay_scratch: over 8 buffers, or a bad alignment");
    return NULL;
  }
  assay_pause_meter(job);
  assay_buffer* buffer = &job->buffers[job->buffer_count++];
  *buffer =
      (assay_buffer){.size = size, .index = job->run.scratch_count++, .role = ASSAY_ROLE_SCRATCH};
  ptrdiff_t kib_over_share = (ptrdiff_t)(size / 1024);
  for (size_t slot = 0; slot < call->input_count + call->output_count; ++slot)
    kib_over_share -= (ptrdiff_t)job->buffers[slot].size;
  const bool is_absurd = size > INT32_MAX || kib_over_share > ASSAY_WIDE_SCRATCH_MARGIN_KIB;
  if (is_absurd ||
      (!assay_place(job, buffer, alignment) && kib_over_share > ASSAY_SCRATCH_MARGIN_KIB))
    assay_record_fault(job, ASSAY_FAULT_ABSURD_SIZE, buffer, NULL);
  assay_resume_meter(job);
  return buffer->data;
}

void* assay_shape_output(assay_call* call, size_t output, size_t rank, const int32_t* shape) {
  enum { ABSURD_RANK = 256 };
  assay_job* job = assay_job_of(call);
  if (output >= call->output_count || rank >= ABSURD_RANK) {
    assay_fail(job, ASSAY_STATUS_MISUSE, "assay_shape_output: no such output or rank");
    return NULL;
  }
  const size_t slot = call->input_count + output;
  assay_tensor* tensor = &job->tensors[slot];
  int32_t* copy = assay_take(job->arena, rank * sizeof *shape, sizeof *shape);
  if (!copy) return NULL;
  if (rank > 0) memcpy(copy, shape, rank * sizeof *shape);
  const size_t count_before = tensor->count;
  tensor->rank = rank;
  tensor->shape = copy;
  if (!assay_count_elements(tensor)) {
    assay_fail(job, ASSAY_STATUS_MISUSE, "assay_shape_output: a negative extent");
    return NULL;
  }
  if (tensor->count == count_before) return tensor->data;
  /* A wrong shape too big to hold must not pass for a case that is too large. */
  if (!job->arena->exhausted && (tensor->count > assay_room(job->arena) / tensor->element_size ||
                                 !assay_place_tensor(job, slot))) {
    job->arena->exhausted = false;
    assay_fail(job, ASSAY_STATUS_MISUSE, "assay_shape_output: a wrong shape, too large to hold");
  }
  return job->arena->exhausted || job->status != ASSAY_STATUS_OK ? NULL : tensor->data;
}

void assay_return_text(assay_call* call, const char* text) {
  assay_put_text_field(assay_job_of(call)->arena, ASSAY_REPLY_TEXT, text);
}

void assay_return_row(assay_call* call, const int64_t* values, size_t count) {
  assay_put_integers_field(assay_job_of(call)->arena, ASSAY_REPLY_ROW, values, count);
}
