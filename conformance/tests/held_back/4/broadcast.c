#include "broadcast.h"

static int32_t extent_from_end(const assay_tensor* tensor, size_t axis) {
  return axis < tensor->rank ? tensor->shape[tensor->rank - 1 - axis] : 1;
}

broadcast merge_axes(const assay_call* call, bool merges_opposites) {
  broadcast shape = {.extents = {1}};
  for (size_t axis = 0; axis < call->outputs[0].rank; ++axis) {
    const int32_t extent = extent_from_end(&call->outputs[0], axis);
    if (extent == 1) continue;
    repeated repeats = repeats_neither;
    if (extent_from_end(&call->inputs[0], axis) == 1) repeats = repeats_a;
    if (extent_from_end(&call->inputs[1], axis) == 1) repeats = repeats_b;
    const repeated inner = shape.rank > 0 ? shape.repeats[shape.rank - 1] : repeats_neither;
    const bool both_repeat = inner != repeats_neither && repeats != repeats_neither;
    if (shape.rank > 0 && (inner == repeats || (merges_opposites && both_repeat))) {
      shape.extents[shape.rank - 1] *= extent;
    } else {
      shape.extents[shape.rank] = extent;
      shape.repeats[shape.rank++] = repeats;
    }
  }
  if (shape.rank == 0) shape.rank = 1;
  return shape;
}

ptrdiff_t row_start(const broadcast* shape, ptrdiff_t row, repeated operand) {
  ptrdiff_t start = 0;
  ptrdiff_t pitch = shape->repeats[0] == operand ? 1 : shape->extents[0];
  for (int axis = 1; axis < shape->rank; row /= shape->extents[axis++]) {
    if (shape->repeats[axis] == operand) continue;
    start += row % shape->extents[axis] * pitch;
    pitch *= shape->extents[axis];
  }
  return start;
}
