#include "region.h"

typedef struct range {
  int32_t start;
  int32_t stride;
  uint32_t count;
} range;

static bool has(int16_t mask, int entry) { return ((uint16_t)mask >> entry & 1) != 0; }

static int32_t wrap(int32_t index, int32_t extent) { return index < 0 ? index + extent : index; }

static int32_t clamp(int32_t index, int32_t low, int32_t high) {
  if (index < low) return low;
  return index > high ? high : index;
}

static range range_of(const assay_strided_slice_params* p, int entry, int32_t extent) {
  const int32_t begin = wrap(p->start_indices[entry], extent);
  if (has(p->shrink_axis_mask, entry)) return (range){begin, 1, 1};

  const int32_t stride = p->strides[entry];
  const bool forward = stride > 0;
  const int32_t low = forward ? 0 : -1;
  const int32_t high = low + extent;
  int32_t start = clamp(begin, low, high);
  int32_t stop = clamp(wrap(p->stop_indices[entry], extent), low, high);
  if (has(p->begin_mask, entry)) start = forward ? low : high;
  if (has(p->end_mask, entry)) stop = forward ? high : low;
  const int32_t distance = forward ? stop - start : start - stop;
  /* Unsigned, because the stride may be -2^31. */
  const uint32_t pace = forward ? (uint32_t)stride : 0 - (uint32_t)stride;
  return (range){start, stride, distance > 0 ? (uint32_t)(distance - 1) / pace + 1 : 0};
}

static bool takes_axis(const assay_strided_slice_params* p, int entry) {
  return !has(p->ellipsis_mask, entry) && !has(p->new_axis_mask, entry);
}

/* Narrows the axes that have an entry. New axes move no element, so they play no part. */
static void apply_entries(const assay_strided_slice_params* p, size_t rank, const int32_t* shape,
                          range* ranges) {
  size_t whole_axes = rank;
  for (int entry = 0; entry < p->strides_count; ++entry) whole_axes -= takes_axis(p, entry);
  size_t axis = 0;
  for (int entry = 0; entry < p->strides_count; ++entry) {
    if (has(p->ellipsis_mask, entry)) axis += whole_axes;
    if (!takes_axis(p, entry)) continue;
    ranges[axis] = range_of(p, entry, shape[axis]);
    ++axis;
  }
}

/* A loop that carries on where the one inside it ends just makes that one longer. */
static void add_loop(bare_slice_region* region, size_t count, ptrdiff_t step) {
  if (region->depth > 0) {
    bare_slice_loop* inner = &region->loops[region->depth - 1];
    if (inner->step * (ptrdiff_t)inner->count == step) {
      inner->count *= count;
      return;
    }
  }
  region->loops[region->depth++] = (bare_slice_loop){count, step};
}

bool bare_find_slice_region(const assay_strided_slice_params* params, size_t rank,
                            const int32_t* shape, bare_slice_region* region) {
  range ranges[BARE_SLICE_MAX_RANK];
  for (size_t axis = 0; axis < rank; ++axis) ranges[axis] = (range){0, 1, (uint32_t)shape[axis]};
  apply_entries(params, rank, shape, ranges);
  for (size_t axis = 0; axis < rank; ++axis) {
    if (ranges[axis].count == 0) return false;
  }

  region->first = 0;
  region->depth = 0;
  ptrdiff_t pitch = 1;
  for (size_t axis = rank; axis-- > 0; pitch *= shape[axis]) {
    const range* r = &ranges[axis];
    region->first += (size_t)(r->start * pitch);
    /* A stride that is never taken could overflow here. */
    if (r->count > 1) add_loop(region, r->count, r->stride * pitch);
  }
  if (region->depth == 0) add_loop(region, 1, 1);
  return true;
}
