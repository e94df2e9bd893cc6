/* The kit as a proof sees it. It is never linked into a program: assay interprets it with the
 * kernel.
 *
 * It takes the place of arena.c, buffers.c and meter.c, so that each buffer is an object of its
 * own. The decoders of prepared parameters are compiled to call the assay_proof_ functions here,
 * and so they get unknowns in place of the request's numbers. */
#include "job.h"

extern const assay_backend my_backend;

/* The interpreter supplies these three. */
void* assay_proof_allocate(size_t size, size_t alignment, int role);
void assay_proof_seal(const void* buffer);
/* The proof is for any value there, so the one that the case has must not be used. */
void assay_proof_withhold(const void* start, size_t size, bool is_the_activation);

const char* assay_proof_plain_attr_text(assay_call* call, const char* name);

enum { ROLE_OF_THE_KIT = -1, WRONG_SHAPE = -1 };

typedef struct proof_job {
  assay_job job;
  const int64_t* parameters; /* for each tag from 1, a count and that many values */
} proof_job;

__attribute__((weak)) int memcmp(const void* left, const void* right, size_t size) {
  const uint8_t* a = left;
  const uint8_t* b = right;
  for (size_t i = 0; i < size; ++i) {
    if (a[i] != b[i]) return a[i] - b[i];
  }
  return 0;
}

__attribute__((weak)) int strcmp(const char* a, const char* b) {
  while (*a != '\0' && *a == *b) ++a, ++b;
  return (uint8_t)*a - (uint8_t)*b;
}

__attribute__((weak)) size_t strlen(const char* text) { return assay_text_length(text); }

void assay_pause_meter(assay_job* job) { (void)job; }
void assay_resume_meter(assay_job* job) { (void)job; }

void* assay_take(assay_arena* arena, size_t size, size_t alignment) {
  (void)arena;
  return assay_proof_allocate(size, alignment, ROLE_OF_THE_KIT);
}

void* assay_place(assay_job* job, assay_buffer* buffer, size_t alignment) {
  (void)job;
  buffer->data = assay_proof_allocate(buffer->size, alignment, buffer->role);
  if (!buffer->original) return buffer->data;
  __builtin_memcpy(buffer->data, buffer->original, buffer->size);
  assay_proof_seal(buffer->data);
  return buffer->data;
}

void* assay_place_tensor(assay_job* job, size_t slot) {
  (void)job;
  (void)slot;
  return NULL;
}

void assay_record_fault(assay_job* job, int what, const assay_buffer* buffer, const void* address) {
  (void)what;
  (void)buffer;
  (void)address;
  job->status = ASSAY_STATUS_MEMORY_FAULT;
}

const char* assay_attr_text(assay_call* call, const char* name) {
  const char* text = assay_proof_plain_attr_text(call, name);
  if (strcmp(name, "activation") == 0) assay_proof_withhold(text, strlen(text), true);
  return text;
}

assay_span assay_proof_parameter(assay_call* call, uint8_t tag) {
  const int64_t* own = ((proof_job*)call)->parameters;
  if (!own) return assay_parameter(call, tag);
  while (--tag > 0) own += 1 + *own;
  return (assay_span){(const uint8_t*)(own + 1), (const uint8_t*)(own + 1 + *own)};
}

int64_t assay_proof_first_integer(assay_span integers, int64_t otherwise) {
  return integers.begin == integers.end ? otherwise : *(const int64_t*)integers.begin;
}

size_t assay_proof_read_int32s(assay_span integers, int32_t* values, size_t capacity) {
  const size_t count = assay_span_size(integers) / sizeof(int64_t);
  for (size_t i = 0; i < count && i < capacity; ++i)
    values[i] = (int32_t)((const int64_t*)integers.begin)[i];
  return count;
}

static void hide_the_scales(assay_tensor* tensor, const int32_t* zero_point) {
  assay_proof_withhold(tensor->scales, tensor->scale_count * sizeof(float), false);
  assay_proof_withhold(tensor->zero_points, tensor->scale_count * sizeof(int32_t), false);
  if (tensor->scale_count != 1) return;
  assay_proof_withhold(&tensor->scale, sizeof tensor->scale, false);
  tensor->zero_point = *zero_point;
}

/* The last two have an element for each input, and then for each output. Returns ASSAY_STATUS_...,
 * or WRONG_SHAPE. */
int assay_proof_call(const uint8_t* request, size_t size, const int64_t* parameters,
                     const void* const* data, const int32_t* zero_points) {
  assay_arena arena = {0};
  proof_job own = {{.backend = &my_backend, .arena = &arena, .request = {request, request + size}},
                   parameters};
  assay_job* job = &own.job;
  job->op = &my_backend.ops[assay_integer_field(job->request, ASSAY_REQUEST_ENTRY, 0)];
  job->stored_inputs = data;
  assay_decode_tensors(job);
  const size_t tensors = job->buffer_count;
  assay_tensor* given = assay_take(&arena, tensors * sizeof *given, sizeof(void*));
  for (size_t slot = 0; slot < tensors; ++slot) {
    assay_tensor* tensor = &job->tensors[slot];
    tensor->data = (void*)data[slot];
    job->buffers[slot].size = tensor->type ? assay_data_size(tensor) : 0;
    hide_the_scales(tensor, &zero_points[slot]);
    if (tensor->shape) assay_proof_seal(tensor->shape);
    given[slot] = *tensor;
  }
  const assay_status status = job->op->run(&job->call);
  if (status != ASSAY_OK)
    assay_fail(job, status == ASSAY_UNSUPPORTED ? ASSAY_STATUS_UNSUPPORTED : ASSAY_STATUS_REJECTED,
               NULL);
  for (size_t slot = 0; slot < tensors && job->status == ASSAY_STATUS_OK; ++slot) {
    const assay_tensor* tensor = &job->tensors[slot];
    if (tensor->rank != given[slot].rank || tensor->data != given[slot].data ||
        memcmp(tensor->shape, given[slot].shape, tensor->rank * sizeof *tensor->shape) != 0)
      return WRONG_SHAPE;
  }
  return job->status;
}
