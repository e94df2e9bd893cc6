/* Counts through a sweep's pairs, a row for each call of the kernel, and digests the results. */
#include "bytes.h"
#include "job.h"
#include "protocol.h"

static void set_lane(const assay_tensor* tensor, size_t lane, uint32_t bits) {
  if (tensor->element_size == 1) {
    ((uint8_t*)tensor->data)[lane] = (uint8_t)bits;
  } else {
    ((uint16_t*)tensor->data)[lane] = (uint16_t)bits;
  }
}

/* By doubling, so that the C library's memcpy does the work. */
static void repeat_first_lane(const assay_tensor* tensor) {
  uint8_t* const bytes = tensor->data;
  const size_t size = tensor->count * tensor->element_size;
  for (size_t done = tensor->element_size; done < size; done *= 2) {
    memcpy(bytes + done, bytes, done < size - done ? done : size - done);
  }
}

/* Even at -O2, compilers use vectors for a loop that leaves no remainder. At -Os they use none. */
static void count_up(const assay_tensor* tensor, uint32_t first, uint32_t mask) {
  const size_t count = tensor->count;
  size_t done = 0;
#ifndef __OPTIMIZE_SIZE__
  if (tensor->element_size == 2) {
    enum { STEP = 32 };
    uint16_t* const lanes = tensor->data;
    uint16_t bits = (uint16_t)first;
    for (; count - done >= STEP; done += STEP) {
      for (size_t i = 0; i < STEP; ++i) lanes[done + i] = (uint16_t)(bits++ & mask);
    }
  }
#endif
  for (; done < count; ++done) set_lane(tensor, done, (first + (uint32_t)done) & mask);
}

/* `behind` is how far back the row that the operands still hold began; 0 if there is none. */
static void fill_row(const assay_tensor* operands, uint32_t pair, unsigned width, uint32_t behind) {
  const uint32_t mask = (UINT32_C(1) << width) - 1;
  const size_t count = operands[0].count;
  if ((pair & mask) + count - 1 > mask) {
    for (uint32_t i = 0; i < count; ++i) set_lane(&operands[0], i, (pair + i) >> width);
  } else if (behind == 0 || behind > (pair & mask)) {
    set_lane(&operands[0], 0, pair >> width);
    repeat_first_lane(&operands[0]);
  }
  if (behind == 0 || (behind & mask) != 0) count_up(&operands[1], pair, mask);
}

void assay_run_sweep(assay_job* job) {
  int64_t plan[ASSAY_SWEEP_NUMBERS] = {0};
  assay_span numbers = job->sweep;
  for (size_t i = 0; i < ASSAY_SWEEP_NUMBERS; ++i) assay_next_integer(&numbers, &plan[i]);
  assay_tensor* const tensors = job->tensors;
  const size_t slots = job->buffer_count;
  const size_t row = tensors[0].count;
  const unsigned width = (unsigned)plan[ASSAY_SWEEP_WIDTH];
  if (!job->backend->digest || job->call.input_count != 2 || slots != 3 || width > 16 || row == 0 ||
      tensors[1].count != row || tensors[2].count != row) {
    assay_fail(job, ASSAY_STATUS_MISUSE, "malformed sweep");
    return;
  }
  assay_swept_row results = {.element_size = tensors[2].element_size,
                             .is_first = true,
                             .magnitude_mask = (uint16_t)plan[ASSAY_SWEEP_MAGNITUDE_MASK],
                             .greatest_number = (uint16_t)plan[ASSAY_SWEEP_GREATEST_NUMBER],
                             .canonical_nan = (uint16_t)plan[ASSAY_SWEEP_CANONICAL_NAN]};
  uint8_t* const high = job->arena->high;
  const ptrdiff_t next_fenced = job->run.next_fenced;
  int64_t digest = 0;
  for (int64_t done = 0; done < plan[ASSAY_SWEEP_COUNT]; done += (int64_t)row) {
    const int64_t left = plan[ASSAY_SWEEP_COUNT] - done;
    const int32_t extent = (int32_t)(left < (int64_t)row ? left : (int64_t)row);
    for (size_t slot = 0; slot < slots; ++slot) {
      tensors[slot].shape = &extent;
      tensors[slot].count = (size_t)extent;
    }
    fill_row(tensors, (uint32_t)(plan[ASSAY_SWEEP_FIRST] + done), width,
             done > 0 ? (uint32_t)row : 0);
    memset(tensors[2].data, job->run.fill, row * results.element_size);
    job->arena->high = high;
    job->buffer_count = slots;
    job->run.scratch_count = 0;
    job->run.next_fenced = next_fenced;
    if (!assay_call_kernel(job)) return;
    results.lanes = tensors[2].data;
    results.count = tensors[2].count;
    digest = (int64_t)job->backend->digest(&results);
    results.is_first = false;
  }
  assay_put_integers_field(job->arena, ASSAY_REPLY_DIGEST, &digest, 1);
}
