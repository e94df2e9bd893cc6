/* What the parts of the adapter for CMSIS-NN share. */
#ifndef CMSIS_NN_ADAPTER_H
#define CMSIS_NN_ADAPTER_H

#include <assay/layers.h>

#include "functions.h"

/* The library's headers declare its f32 functions only on request. */
#define OR_IS_DEFINED(function, ops, types, limits) || ASSAY_DEFINED_##function
#if !defined(ARM_NN_ENABLE_F32) && (0 FLOAT_FUNCTIONS(OR_IS_DEFINED))
#define ARM_NN_ENABLE_F32 1
#endif

#include <arm_nnfunctions.h>

/* Begins the caller of a function. */
#define CALLER(function) assay_status call_##function(assay_call* call)

#define DECLARE_CALLER(function, ops, types, limits) CALLER(function);
INTEGER_FUNCTIONS(DECLARE_CALLER)
FLOAT_FUNCTIONS(DECLARE_CALLER)

#define IN(position) call->inputs[position].data
#define OUT call->outputs[0].data
#define COUNT ((int32_t)call->outputs[0].count)

/* The kit has found the case too large, and says so itself. */
#define OUT_OF_MEMORY ASSAY_OK

static inline cmsis_nn_dims dims_from(assay_dims dims) {
  return (cmsis_nn_dims){.n = dims.n, .h = dims.h, .w = dims.w, .c = dims.c};
}

/* For a rank of up to 4. Extents of 1 go in front. */
cmsis_nn_dims dims_of(const assay_tensor* tensor);

/* Exactly `size` bytes, or none for 0. False if memory is short. */
bool give_scratch(assay_call* call, cmsis_nn_context* context, int32_t size);

assay_status answer(assay_call* call, arm_cmsis_nn_status status);

#endif
