#include "broadcast.h"

static idx extent_from_end(const assay_tensor* tensor, size_t axis) {
  return axis < tensor->rank ? tensor->shape[tensor->rank - 1 - axis] : 1;
}

broadcast merge_axes(const assay_call* call) {
  broadcast shape = {.count = (idx)call->outputs[0].count, .extents = {1}, .steps = {{1}, {1}}};
  idx pitches[2] = {1, 1};
  int previous_form = -1;
  for (size_t axis = 0; axis < call->outputs[0].rank; ++axis) {
    const idx extent = extent_from_end(&call->outputs[0], axis);
    if (extent == 1) continue;
    const idx own[2] = {extent_from_end(&call->inputs[0], axis),
                        extent_from_end(&call->inputs[1], axis)};
    const int form = (own[0] == 1) + 2 * (own[1] == 1);
    if (form != previous_form) {
      for (int k = 0; k < 2; ++k) shape.steps[k][shape.axes] = own[k] == 1 ? 0 : pitches[k];
      shape.extents[shape.axes++] = 1;
    }
    shape.extents[shape.axes - 1] *= extent;
    for (int k = 0; k < 2; ++k) pitches[k] *= own[k];
    previous_form = form;
  }
  shape.axes = greatest(shape.axes, 1);
  return shape;
}

idx row_start(const broadcast* shape, int operand, idx row) {
  idx start = 0;
  for (idx axis = 1; axis < shape->axes; row /= shape->extents[axis++])
    start += row % shape->extents[axis] * shape->steps[operand][axis];
  return start;
}
