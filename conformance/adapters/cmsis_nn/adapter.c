#include "adapter.h"

#include <assay/symbols.h>

cmsis_nn_dims dims_of(const assay_tensor* tensor) {
  int32_t extents[4] = {1, 1, 1, 1};
  for (size_t axis = 0; axis < tensor->rank; ++axis)
    extents[4 - tensor->rank + axis] = tensor->shape[axis];
  return (cmsis_nn_dims){.n = extents[0], .h = extents[1], .w = extents[2], .c = extents[3]};
}

bool give_scratch(assay_call* call, cmsis_nn_context* context, int32_t size) {
  context->size = size;
  context->buf = size == 0 ? NULL : assay_scratch(call, (size_t)size, sizeof(int32_t));
  return size == 0 || context->buf;
}

assay_status answer(assay_call* call, arm_cmsis_nn_status status) {
  switch (status) {
    case ARM_CMSIS_NN_SUCCESS: return ASSAY_OK;
    case ARM_CMSIS_NN_ARG_ERROR: return assay_reject(call, "ARM_CMSIS_NN_ARG_ERROR");
    case ARM_CMSIS_NN_NO_IMPL_ERROR: return assay_reject(call, "ARM_CMSIS_NN_NO_IMPL_ERROR");
    default: return assay_reject(call, "ARM_CMSIS_NN_FAILURE");
  }
}

#ifdef CMSIS_NN_USE_SINGLE_ROUNDING
#define INTEGER_PROFILE "single-rounding"
#else
#define INTEGER_PROFILE NULL
#endif

#define ENTRY(ops, of_types, within) \
  .name = (ops), .types = (of_types), .limits = "elements>=1 " within, .prepared = true
#define INTEGER_ENTRY(name, ops, types, limits) \
  {ASSAY_FUNCTION(name, call_##name), ENTRY(ops, types, limits), .profile = INTEGER_PROFILE},
#if ARM_NN_ENABLE_F32
#define FLOAT_ENTRY(name, ops, types, limits) \
  {ASSAY_FUNCTION(name, call_##name), ENTRY(ops, types, limits)},
#else
#define FLOAT_ENTRY(name, ops, types, limits) {.function = #name},
#endif

static const assay_op entries[] = {INTEGER_FUNCTIONS(INTEGER_ENTRY) FLOAT_FUNCTIONS(FLOAT_ENTRY)};
const assay_backend my_backend = {
    .name = "CMSIS-NN", .ops = entries, .op_count = sizeof entries / sizeof *entries};
