#include <assay/tfl_concatenation.h>
#include <assay/tfl_transpose.h>
#include <string.h>

#include "adapter.h"

#define RESHAPE(function)                  \
  CALLER(function) {                       \
    function(IN(0), OUT, (uint32_t)COUNT); \
    return ASSAY_OK;                       \
  }

/* A transposition counts its axes from n on. */
static cmsis_nn_dims leading_dims_of(const assay_tensor* tensor) {
  int32_t extents[4] = {1, 1, 1, 1};
  memcpy(extents, tensor->shape, tensor->rank * sizeof *extents);
  return (cmsis_nn_dims){.n = extents[0], .h = extents[1], .w = extents[2], .c = extents[3]};
}

#define BEGIN_TRANSPOSE                                            \
  const assay_transpose_params p = assay_transpose_prepared(call); \
  const cmsis_nn_dims x = leading_dims_of(&call->inputs[0]);       \
  const cmsis_nn_dims y = leading_dims_of(&call->outputs[0])

/* `side` is 0 for what goes before x, and 1 for what goes after it. */
static cmsis_nn_dims padding_of(const assay_call* call, size_t side) {
  const size_t rank = call->inputs[0].rank;
  int32_t amounts[4] = {0};
  for (size_t axis = 0; axis < rank; ++axis)
    amounts[4 - rank + axis] = ((const int32_t*)IN(1))[2 * axis + side];
  return (cmsis_nn_dims){.n = amounts[0], .h = amounts[1], .w = amounts[2], .c = amounts[3]};
}

#define PAD(function, type)                                                              \
  CALLER(function) {                                                                     \
    const cmsis_nn_dims x = dims_of(&call->inputs[0]);                                   \
    const cmsis_nn_dims before = padding_of(call, 0);                                    \
    const cmsis_nn_dims after = padding_of(call, 1);                                     \
    const type value =                                                                   \
        call->input_count > 2 ? *(const type*)IN(2) : (type)call->outputs[0].zero_point; \
    return answer(call, function(IN(0), OUT, value, &x, &before, &after));               \
  }

/* The condition that the case breaks, or NULL. The library calls the last axis x, and the three
 * before it y, z and w. */
static const char* why_not_joined(assay_call* call, int32_t axes_after, int32_t longest) {
  const assay_tensor* y = &call->outputs[0];
  if (assay_concatenation_prepared(call).axis + axes_after + 1 != (int32_t)y->rank)
    return "that the axis is the function's own";
  for (size_t axis = 0; axis < y->rank; ++axis) {
    if (y->shape[axis] > longest) return "that the extents fit 16 bits";
  }
  return NULL;
}

#define CONCATENATION(function, extent_type, longest, axes_after, axis, ...)                    \
  CALLER(function) {                                                                            \
    const char* condition = why_not_joined(call, axes_after, longest);                          \
    if (condition) return assay_exclude(call, condition);                                       \
    uint32_t offset = 0;                                                                        \
    for (size_t i = 0; i < call->input_count; ++i) {                                            \
      const cmsis_nn_dims x = dims_of(&call->inputs[i]);                                        \
      if (x.axis > 0)                                                                           \
        function(IN(i), (extent_type)x.c, (extent_type)x.w, (extent_type)x.h, (extent_type)x.n, \
                 OUT, __VA_ARGS__);                                                             \
      offset += (uint32_t)x.axis;                                                               \
    }                                                                                           \
    return ASSAY_OK;                                                                            \
  }

#define CONCATENATIONS(stem, type, longest)                                            \
  CONCATENATION(stem##_x, type, longest, 0, c, (type)dims_of(call->outputs).c, offset) \
  CONCATENATION(stem##_y, type, longest, 1, w, (type)dims_of(call->outputs).w, offset) \
  CONCATENATION(stem##_z, type, longest, 2, h, (type)dims_of(call->outputs).h, offset) \
  CONCATENATION(stem##_w, type, longest, 3, n, offset)

RESHAPE(arm_reshape_s8)
PAD(arm_pad_s8, int8_t)
CONCATENATIONS(arm_concatenation_s8, uint16_t, UINT16_MAX)

CALLER(arm_transpose_s8) {
  BEGIN_TRANSPOSE;
  const cmsis_nn_transpose_params params = {.num_dims = p.permutations_count,
                                            .permutations = (const uint32_t*)p.permutations};
  return answer(call, arm_transpose_s8(IN(0), OUT, &x, &y, &params));
}

#if ARM_NN_ENABLE_F32

RESHAPE(arm_reshape_f32)
PAD(arm_pad_f32, float)
CONCATENATIONS(arm_concatenation_f32, int32_t, INT32_MAX)

CALLER(arm_transpose_f32) {
  BEGIN_TRANSPOSE;
  const cmsis_nn_context context = {0};
  cmsis_nn_transpose_params_f32 params = {.num_dims = p.permutations_count,
                                          .layout = ARM_NN_LAYOUT_NHWC};
  memcpy(params.perm, p.permutations, sizeof params.perm);
  return answer(call, arm_transpose_f32(&context, &params, &x, IN(0), &y, OUT));
}

#endif
