#include "broadcast.h"

static size_t extent_from_end(const assay_tensor* tensor, size_t axis) {
  return axis < tensor->rank ? (size_t)tensor->shape[tensor->rank - 1 - axis] : 1;
}

/* Stores the runs, innermost first, and returns how many there are: at least one. */
static size_t find_runs(const assay_tensor* a, const assay_tensor* b, size_t rank, bare_run* runs) {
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
      runs[count++] =
          (bare_run){extent, 0, a_extent == 1 ? 0 : a_inner, b_extent == 1 ? 0 : b_inner};
    }
    a_inner *= a_extent;
    b_inner *= b_extent;
  }
  if (count == 0) runs[count++] = (bare_run){1, 0, 1, 1};
  return count;
}

bool bare_first_row(assay_call* call, bare_broadcast* walk) {
  const assay_tensor* a = &call->inputs[0];
  const assay_tensor* b = &call->inputs[1];
  const assay_tensor* y = &call->outputs[0];
  if (y->count == 0) return false;

  bare_run* runs = walk->on_stack;
  if (y->rank > BARE_RUNS_ON_STACK)
    runs = assay_scratch(call, y->rank * sizeof *runs, sizeof(size_t));
  if (!runs) return false;
  walk->outer = runs + 1;
  walk->end = runs + find_runs(a, b, y->rank, runs);
  walk->size = y->element_size;
  walk->row = (bare_row){a->data, b->data, y->data, runs->a_stride, runs->b_stride, runs->extent};
  return true;
}
