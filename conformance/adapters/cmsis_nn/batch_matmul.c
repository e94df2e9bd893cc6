#include <assay/tfl_batch_matmul.h>
#include <math.h>
#include <string.h>

#include "adapter.h"

/* Each matrix has its depth along its rows. */
typedef struct matrices {
  cmsis_nn_dims dims;
  const void* data;
} matrices;

static cmsis_nn_dims turned(cmsis_nn_dims dims) {
  return (cmsis_nn_dims){.n = dims.n, .h = dims.h, .w = dims.c, .c = dims.w};
}

/* The integer kernels ignore the adjoint flags, so a runtime transposes for them. */
static matrices in_rows(assay_call* call, const assay_tensor* x, bool needs_turning) {
  const cmsis_nn_dims dims = dims_of(x);
  if (!needs_turning) return (matrices){dims, x->data};
  const size_t size = x->element_size;
  const size_t rows = (size_t)dims.w;
  const size_t columns = (size_t)dims.c;
  uint8_t* copy = assay_scratch(call, x->count * size, size);
  for (size_t i = 0; copy && i < x->count; ++i) {
    const size_t within = i % (rows * columns);
    const size_t to = i - within + within % columns * rows + within / columns;
    memcpy(&copy[to * size], (const uint8_t*)x->data + i * size, size);
  }
  return (matrices){turned(dims), copy};
}

#define INTEGER(function, scratch_size, least, greatest)                                           \
  CALLER(function) {                                                                               \
    const assay_batch_matmul_params p = assay_batch_matmul_prepared(call);                         \
    const matrices a = in_rows(call, &call->inputs[0], p.adj_x);                                   \
    const matrices b = in_rows(call, &call->inputs[1], !p.adj_y);                                  \
    const cmsis_nn_dims y = dims_of(&call->outputs[0]);                                            \
    const cmsis_nn_bmm_params params = {                                                           \
        .fc_params = {.input_offset = p.input_offset,                                              \
                      .filter_offset = p.filter_offset,                                            \
                      .output_offset = p.output_offset,                                            \
                      .activation = {.min = (least), .max = (greatest)}}};                         \
    const cmsis_nn_per_tensor_quant_params quant = {.multiplier = p.multiplier, .shift = p.shift}; \
    cmsis_nn_context context;                                                                      \
    if (!a.data || !b.data || !give_scratch(call, &context, scratch_size)) return OUT_OF_MEMORY;   \
    return answer(call,                                                                            \
                  function(&context, &params, &quant, &a.dims, a.data, &b.dims, b.data, &y, OUT)); \
  }

INTEGER(arm_batch_matmul_s8, arm_fully_connected_s8_get_buffer_size(&y), INT8_MIN, INT8_MAX)
INTEGER(arm_batch_matmul_s16, 0, INT16_MIN, INT16_MAX)

#if ARM_NN_ENABLE_F32

/* Its dims have the depth as their w, and without its flag it takes b as already transposed. */
CALLER(arm_batch_matmul_f32) {
  const assay_batch_matmul_params p = assay_batch_matmul_prepared(call);
  const cmsis_nn_dims a = p.adj_x ? dims_of(&call->inputs[0]) : turned(dims_of(&call->inputs[0]));
  const cmsis_nn_dims b = p.adj_y ? turned(dims_of(&call->inputs[1])) : dims_of(&call->inputs[1]);
  const cmsis_nn_dims y = dims_of(&call->outputs[0]);
  const cmsis_nn_bmm_params_f32 params = {
      .adj_x = p.adj_x, .adj_y = !p.adj_y, .activation = {.min = -INFINITY, .max = INFINITY}};
  cmsis_nn_context context;
  if (!give_scratch(call, &context, arm_batch_matmul_f32_get_buffer_size(&params, &a, &b, &y)))
    return OUT_OF_MEMORY;
  return answer(call, arm_batch_matmul_f32(&context, &params, &a, IN(0), &b, IN(1), &y, OUT));
}

#endif
