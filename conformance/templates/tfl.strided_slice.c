#include <assay/tfl_strided_slice.h>

/* Where the copy starts along one axis, and where it stops. */
static int32_t position(int32_t index, bool is_masked, bool is_start, int32_t stride,
                        int32_t extent) {
  const int32_t low = stride > 0 ? 0 : -1;
  const int32_t high = low + extent;
  const int32_t wrapped = index < 0 ? index + extent : index;
  if (is_masked) return is_start == (stride > 0) ? low : high;
  if (wrapped < low) return low;
  return wrapped > high ? high : wrapped;
}

/* Replace this function. There is one entry for each axis. */
static void my_kernel(const assay_strided_slice_params* p, const int32_t* shape, const int8_t* x,
                      int8_t* y) {
  int32_t starts[5];
  int32_t counts[5];
  size_t total = 1;
  for (int axis = 0; axis < p->strides_count; ++axis) {
    const bool shrinks = p->shrink_axis_mask >> axis & 1;
    const int64_t stride = p->strides[axis];
    const bool from_end = !shrinks && p->begin_mask >> axis & 1;
    starts[axis] = position(p->start_indices[axis], from_end, true, p->strides[axis], shape[axis]);
    const int32_t stop = position(p->stop_indices[axis], p->end_mask >> axis & 1, false,
                                  p->strides[axis], shape[axis]);
    const int64_t steps = (stop - starts[axis] + stride + (stride > 0 ? -1 : 1)) / stride;
    counts[axis] = (int32_t)(steps > 0 ? steps : 0);
    if (shrinks) counts[axis] = 1;
    total *= (size_t)counts[axis];
  }
  for (size_t i = 0; i < total; ++i) {
    size_t rest = i;
    size_t from = 0;
    size_t pitch = 1;
    for (int axis = (uint8_t)p->strides_count; axis-- > 0; pitch *= (size_t)shape[axis]) {
      from += pitch * (size_t)(starts[axis] + (int32_t)(rest % counts[axis]) * p->strides[axis]);
      rest /= counts[axis];
    }
    y[i] = x[from];
  }
}

static assay_status run(assay_call* call) {
  const assay_strided_slice_params params = assay_strided_slice_prepared(call);
  my_kernel(&params, call->inputs[0].shape, call->inputs[0].data, call->outputs[0].data);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.strided_slice",
                               .run = run,
                               .types = "i8",
                               .limits = "ellipsis=0 new_axes=0 whole_axes=0",
                               .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
