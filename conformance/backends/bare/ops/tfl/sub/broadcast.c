#include "broadcast.h"

/* Neighbouring axes that stretch the same operand. Strides are in elements; 0 if stretched. */
typedef struct run {
  size_t extent;
  size_t index;
  size_t a_stride;
  size_t b_stride;
} run;

/* Enough for every core case. Higher ranks use scratch memory. */
enum { RUNS_ON_STACK = 6 };

static size_t extent_from_end(const assay_tensor* tensor, size_t axis) {
  return axis < tensor->rank ? (size_t)tensor->shape[tensor->rank - 1 - axis] : 1;
}

/* Stores the runs, innermost first, and returns how many there are: at least one. */
static size_t find_runs(const assay_tensor* a, const assay_tensor* b, size_t rank, run* runs) {
  size_t count = 0;
  size_t a_inner = 1;
  size_t b_inner = 1;
  for (size_t axis = 0; axis < rank; ++axis) {
    const size_t a_extent = extent_from_end(a, axis);
    const size_t b_extent = extent_from_end(b, axis);
    const size_t extent = a_extent == 1 ? b_extent : a_extent;
    if (extent == 1) continue;
    if (count > 0 && (runs[count - 1].a_stride == 0) == (a_extent == 1) &&
        (runs[count - 1].b_stride == 0) == (b_extent == 1)) {
      runs[count - 1].extent *= extent;
    } else {
      runs[count++] = (run){extent, 0, a_extent == 1 ? 0 : a_inner, b_extent == 1 ? 0 : b_inner};
    }
    a_inner *= a_extent;
    b_inner *= b_extent;
  }
  if (count == 0) runs[count++] = (run){1, 0, 1, 1};
  return count;
}

/* Moves to the next row as an odometer does. False after the last. */
static bool advance(run* runs, size_t count, size_t size, bare_sub_row* row) {
  for (run* outer = runs + 1; outer != runs + count; ++outer) {
    if (++outer->index < outer->extent) {
      row->a = (const uint8_t*)row->a + outer->a_stride * size;
      row->b = (const uint8_t*)row->b + outer->b_stride * size;
      row->y = (uint8_t*)row->y + row->count * size;
      return true;
    }
    outer->index = 0;
    row->a = (const uint8_t*)row->a - (outer->extent - 1) * outer->a_stride * size;
    row->b = (const uint8_t*)row->b - (outer->extent - 1) * outer->b_stride * size;
  }
  return false;
}

void bare_sub_broadcast(assay_call* call, bare_sub_kernel* kernel, const assay_sub_params* params) {
  const assay_tensor* a = &call->inputs[0];
  const assay_tensor* b = &call->inputs[1];
  const assay_tensor* y = &call->outputs[0];
  if (y->count == 0) return;

  run on_stack[RUNS_ON_STACK];
  run* runs = on_stack;
  if (y->rank > RUNS_ON_STACK) runs = assay_scratch(call, y->rank * sizeof(run), sizeof(size_t));
  if (!runs) return;
  const size_t count = find_runs(a, b, y->rank, runs);

  bare_sub_row row = {a->data, b->data, y->data, runs->a_stride, runs->b_stride, runs->extent};
  do {
    kernel(params, &row);
  } while (advance(runs, count, y->element_size, &row));
}
