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
static uint8_t guard_byte(const assay_job* job, const assay_buffer* buffer) {
  return (uint8_t)(job->run.fill ^ (0x1d * (buffer - job->buffers + 1)));
}

/* The run's offsets are in units of the alignment, and repeat if there are more slots. */
static size_t offset_of(const assay_job* job, const assay_buffer* buffer, size_t alignment) {
  assay_span offsets = job->run.offsets;
  size_t units = 0;
  if (offsets.begin == offsets.end) return 0;
  for (const assay_buffer* each = job->buffers; each <= buffer; ++each) {
    if (offsets.begin == offsets.end) offsets = job->run.offsets;
    units = assay_next_size(&offsets);
  }
  return units * alignment % ASSAY_FULL_ALIGNMENT;
}

/* For either slot of a state, that of its input. For any other slot, SIZE_MAX. */
static size_t state_in(const assay_job* job, size_t slot) {
  assay_span pairs = assay_field(job->request, ASSAY_REQUEST_STATES);
  for (;;) {
    const size_t input = assay_next_size(&pairs);
    const size_t output = job->call.input_count + assay_next_size(&pairs);
    if (input == SIZE_MAX || slot == input || slot == output) return input;
  }
}

/* Sealing is slow, and one of these two runs is misaligned and one aligned. */
static bool seals(const assay_job* job, const assay_buffer* buffer) {
  return job->port->seal_region && (job->run.index == 1 || job->run.index == 2) &&
         job->run.placement < ASSAY_PLACE_ON_INPUT &&
         state_in(job, (size_t)(buffer - job->buffers)) == SIZE_MAX;
}

static size_t over_read_of(const assay_job* job, const assay_buffer* buffer) {
  const bool is_given = buffer->role == ASSAY_ROLE_INPUT || buffer->role == ASSAY_ROLE_PARAMETER;
  return is_given ? job->backend->over_read : 0;
}

/* A fence cannot lie at the very end of an aligned buffer, but a sanitizer sees single bytes. */
static void forbid_guards_of(const assay_job* job, const assay_buffer* buffer, bool are_forbidden) {
  if (!__STDC_HOSTED__ || !job->port->forbid || !buffer->region) return;
  const size_t allowed = least(over_read_of(job, buffer), guard_after(buffer));
  job->port->forbid(buffer->data - guard_before(buffer), guard_before(buffer), are_forbidden);
  job->port->forbid(buffer->data + buffer->size + allowed, guard_after(buffer) - allowed,
                    are_forbidden);
}

void assay_forbid_guards(const assay_job* job, bool are_forbidden) {
  for (size_t slot = 0; slot < job->buffer_count; ++slot)
    forbid_guards_of(job, &job->buffers[slot], are_forbidden);
}

static void make_read_only(const assay_port* port, assay_buffer* buffer, size_t slot) {
  uint8_t* view =
      __STDC_HOSTED__ && port->read_only_view ? port->read_only_view(port->context, slot) : NULL;
  if (!view) {
    port->seal_region(port->context, slot);
    return;
  }
  buffer->data = view + (buffer->data - buffer->region);
  buffer->region_end = view + (buffer->region_end - buffer->region);
  buffer->region = view;
}

void* assay_place(assay_job* job, assay_buffer* buffer, size_t alignment) {
  const assay_port* port = job->port;
  const size_t size = buffer->size;
  const size_t over_read = over_read_of(job, buffer);
  const size_t fenced_slot = (size_t)job->run.next_fenced++;
  size_t start = ASSAY_GUARD_SIZE + offset_of(job, buffer, alignment);
  size_t region_size = start + size + over_read + ASSAY_GUARD_SIZE;
  buffer->is_fenced = port->fenced_region && fenced_slot <= port->fenced_slots - 1;
  buffer->region = buffer->is_fenced ? port->fenced_region(port->context, fenced_slot, &region_size)
                                     : assay_take(job->arena, region_size, ASSAY_FULL_ALIGNMENT);
  if (!buffer->region) {
    job->arena->exhausted = true;
    return NULL;
  }
  if (job->run.placement == ASSAY_PLACE_AT_START) start = 0;
  if (job->run.placement == ASSAY_PLACE_AT_END) {
    start = (region_size - size - over_read) & ~(alignment - 1);
  }
  buffer->region_end = buffer->region + region_size;
  buffer->data = buffer->region + start;
  const size_t before = guard_before(buffer);
  memset(buffer->data - before, guard_byte(job, buffer), before);
  memset(buffer->data + size, guard_byte(job, buffer), guard_after(buffer));
  if (buffer->original) {
    memcpy(buffer->data, buffer->original, size);
    if (buffer->is_fenced && seals(job, buffer)) make_read_only(port, buffer, fenced_slot);
  } else {
    memset(buffer->data, job->run.fill, size);
  }
  if (job->in_kernel) forbid_guards_of(job, buffer, true);
  return buffer->data;
}

void* assay_place_tensor(assay_job* job, size_t slot) {
  assay_tensor* tensor = &job->tensors[slot];
  const size_t needed = job->backend->alignment;
  if (job->in_kernel) forbid_guards_of(job, &job->buffers[slot], false);
  job->buffers[slot].size = assay_data_size(tensor);
  tensor->data = assay_place(job, &job->buffers[slot],
                             needed > tensor->element_size ? needed : tensor->element_size);
  return tensor->data;
}

static bool place_on_input(assay_job* job, assay_tensor* output, size_t input) {
  if (input >= job->call.input_count) return false;
  assay_buffer* buffer = &job->buffers[input];
  buffer->original = NULL;
  output->data = buffer->data;
  return buffer->data && buffer->size == output->count * output->element_size;
}

bool assay_lay_out(assay_job* job) {
  if (!assay_decode_tensors(job)) return false;
  for (size_t slot = 0; slot < job->buffer_count; ++slot) {
    assay_tensor* tensor = &job->tensors[slot];
    size_t under = slot < job->call.input_count ? SIZE_MAX : state_in(job, slot);
    if (slot == job->call.input_count && job->run.placement >= ASSAY_PLACE_ON_INPUT)
      under = job->run.placement - ASSAY_PLACE_ON_INPUT;
    if (under != SIZE_MAX) {
      if (!place_on_input(job, tensor, under)) return false;
    } else if (tensor->type) {
      assay_place_tensor(job, slot);
    }
  }
  return !job->arena->exhausted;
}

void assay_record_fault(assay_job* job, int what, const assay_buffer* buffer, const void* address) {
  if (job->status == ASSAY_STATUS_MEMORY_FAULT) return;
  job->status = ASSAY_STATUS_MEMORY_FAULT; /* it outranks whatever the kernel returned */
  job->message = NULL;
  job->fault = what;
  job->faulty_buffer = buffer;
  job->fault_address = address;
}

static void check_guard(assay_job* job, const assay_buffer* buffer, const uint8_t* guard,
                        size_t size) {
  const uint8_t expected = guard_byte(job, buffer);
  /* Comparing the guard with itself, one byte on, is the quick way to see that it is uniform. */
  if (size == 0 || (*guard == expected && memcmp(guard, guard + 1, size - 1) == 0)) return;
  while (*guard == expected) ++guard;
  assay_record_fault(job, ASSAY_FAULT_WROTE_OUTSIDE, buffer, guard);
}

void assay_check_buffers(assay_job* job) {
  assay_forbid_guards(job, false);
  /* Without fences, later slots lie lower. Starting there blames a long overrun on its source. */
  for (size_t slot = job->buffer_count; slot-- > 0;) {
    const assay_buffer* buffer = &job->buffers[slot];
    if (!buffer->region) continue;
    const size_t before = guard_before(buffer);
    check_guard(job, buffer, buffer->data + buffer->size, guard_after(buffer));
    check_guard(job, buffer, buffer->data - before, before);
    if (buffer->original && memcmp(buffer->data, buffer->original, buffer->size) != 0) {
      size_t first = 0;
      while (buffer->data[first] == buffer->original[first]) ++first;
      assay_record_fault(job, ASSAY_FAULT_CHANGED_INPUT, buffer, buffer->data + first);
    }
  }
}

static bool lies_in(uintptr_t address, const uint8_t* start, size_t size, size_t margin) {
  return address - (uintptr_t)start + margin < size + 2 * margin;
}

bool assay_blame_fence(assay_job* job, const void* address) {
  const uintptr_t at = (uintptr_t)address;
  for (size_t slot = 0; slot < job->buffer_count; ++slot) {
    const assay_buffer* buffer = &job->buffers[slot];
    if (!buffer->region || !buffer->is_fenced) continue;
    const size_t region_size = (size_t)(buffer->region_end - buffer->region);
    if (!lies_in(at, buffer->region, region_size, job->port->fence_size)) continue;
    int what = ASSAY_FAULT_TOUCHED_FENCE;
    if (lies_in(at, buffer->region, region_size, 0)) what = ASSAY_FAULT_WROTE_OUTSIDE;
    if (lies_in(at, buffer->data, buffer->size, 0)) what = ASSAY_FAULT_WROTE_READ_ONLY;
    assay_check_buffers(job); /* a damaged guard says more: that it was a write */
    assay_record_fault(job, what, buffer, address);
  }
  return job->status == ASSAY_STATUS_MEMORY_FAULT;
}
