/* Places, guards and checks the memory that a kernel is given. */
#include "bytes.h"
#include "job.h"
#include "protocol.h"

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static size_t guard_before(const assay_buffer* buffer) {
  return least(ASSAY_GUARD_SIZE, (size_t)(buffer->data - buffer->region));
}

static size_t guard_after(const assay_buffer* buffer) {
  return least(ASSAY_GUARD_SIZE, (size_t)(buffer->region_end - buffer->data) - buffer->size);
}

/* It differs between buffers and between runs, so that no kernel writes it back by luck: not even
 * one that copies an input's guard onto an output's. */
static uint8_t guard_byte(const assay_job* job, size_t slot) {
  return (uint8_t)(job->run.fill ^ (0x1d * (slot + 1)));
}

/* The run's offsets are in units of the alignment, and repeat if there are more slots. */
static size_t offset_of(const assay_job* job, size_t slot, size_t alignment) {
  const size_t count = assay_read_int32s(job->run.offsets, NULL, 0);
  assay_span offsets = job->run.offsets;
  int64_t units = 0;
  for (size_t i = 0; count > 0 && i <= slot % count; ++i) assay_next_integer(&offsets, &units);
  return (size_t)units * alignment % ASSAY_FULL_ALIGNMENT;
}

void* assay_place(assay_job* job, size_t slot, size_t size, size_t alignment) {
  const assay_port* port = job->port;
  assay_buffer* buffer = &job->buffers[slot];
  const size_t over_read = slot < job->call.input_count ? job->backend->over_read : 0;
  const size_t offset = offset_of(job, slot, alignment);
  size_t region_size =
      ASSAY_GUARD_SIZE + offset + least(size, SIZE_MAX / 2) + over_read + ASSAY_GUARD_SIZE;
  buffer->region = port->fenced_region ? port->fenced_region(port->context, slot, &region_size)
                                       : assay_take(job->arena, region_size, ASSAY_FULL_ALIGNMENT);
  if (!buffer->region) {
    job->arena->exhausted = true;
    return NULL;
  }
  size_t start = ASSAY_GUARD_SIZE + offset;
  if (job->run.placement == ASSAY_PLACE_AT_START) start = 0;
  if (job->run.placement == ASSAY_PLACE_AT_END) {
    start = (region_size - size - over_read) & ~(alignment - 1);
  }
  buffer->region_end = buffer->region + region_size;
  buffer->data = buffer->region + start;
  buffer->size = size;
  memset(buffer->data - guard_before(buffer), guard_byte(job, slot), guard_before(buffer));
  memset(buffer->data + size, guard_byte(job, slot), guard_after(buffer));
  if (buffer->original) {
    memcpy(buffer->data, buffer->original, size);
  } else {
    memset(buffer->data, job->run.fill, size);
  }
  return buffer->data;
}

void* assay_place_tensor(assay_job* job, size_t slot) {
  assay_tensor* tensor = &job->tensors[slot];
  const size_t needed = job->backend->alignment;
  tensor->data = assay_place(job, slot, tensor->count * tensor->element_size,
                             needed > tensor->element_size ? needed : tensor->element_size);
  return tensor->data;
}

bool assay_lay_out(assay_job* job) {
  if (!assay_decode_tensors(job)) return false;
  for (size_t slot = 0; slot < job->buffer_count; ++slot) {
    if (job->tensors[slot].type) assay_place_tensor(job, slot);
  }
  return !job->arena->exhausted;
}

static void record_fault(assay_job* job, int what, size_t slot, const void* address) {
  const size_t inputs = job->call.input_count;
  const size_t tensors = inputs + job->call.output_count;
  const assay_buffer* buffer = &job->buffers[slot];
  if (job->status == ASSAY_STATUS_MEMORY_FAULT) return;
  job->status = ASSAY_STATUS_MEMORY_FAULT; /* it outranks whatever the kernel returned */
  job->message = NULL;
  job->fault[0] = what;
  job->fault[1] = ASSAY_ROLE_INPUT;
  job->fault[2] = (int64_t)slot;
  if (slot >= inputs) {
    job->fault[1] = slot < tensors ? ASSAY_ROLE_OUTPUT : ASSAY_ROLE_SCRATCH;
    job->fault[2] -= (int64_t)(slot < tensors ? inputs : tensors);
  }
  job->fault[3] = (intptr_t)((uintptr_t)address - (uintptr_t)buffer->data);
  job->fault[4] = (int64_t)buffer->size;
}

static void check_guard(assay_job* job, size_t slot, const uint8_t* guard, size_t size) {
  const uint8_t expected = guard_byte(job, slot);
  /* Comparing the guard with itself, one byte on, is the quick way to see that it is uniform. */
  if (size == 0 || (*guard == expected && memcmp(guard, guard + 1, size - 1) == 0)) return;
  while (*guard == expected) ++guard;
  record_fault(job, ASSAY_FAULT_WROTE_OUTSIDE, slot, guard);
}

void assay_check_buffers(assay_job* job) {
  /* Without fences, later slots lie lower. Starting there blames a long overrun on its source. */
  for (size_t slot = job->buffer_count; slot-- > 0;) {
    const assay_buffer* buffer = &job->buffers[slot];
    if (!buffer->region) continue;
    check_guard(job, slot, buffer->data + buffer->size, guard_after(buffer));
    check_guard(job, slot, buffer->data - guard_before(buffer), guard_before(buffer));
    if (buffer->original && memcmp(buffer->data, buffer->original, buffer->size) != 0) {
      size_t first = 0;
      while (buffer->data[first] == buffer->original[first]) ++first;
      record_fault(job, ASSAY_FAULT_CHANGED_INPUT, slot, buffer->data + first);
    }
  }
}

bool assay_blame_fence(assay_job* job, const void* address) {
  const uintptr_t at = (uintptr_t)address;
  const size_t reach = job->port->fence_size;
  for (size_t slot = 0; slot < job->buffer_count; ++slot) {
    const assay_buffer* buffer = &job->buffers[slot];
    const bool below = (uintptr_t)buffer->region - 1 - at < reach;
    const bool above = at - (uintptr_t)buffer->region_end < reach;
    if (!buffer->region || !(below || above)) continue;
    assay_check_buffers(job); /* a damaged guard says more: that it was a write */
    record_fault(job, ASSAY_FAULT_TOUCHED_FENCE, slot, address);
    return true;
  }
  return false;
}
