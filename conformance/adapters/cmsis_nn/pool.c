#include <assay/tfl_average_pool_2d.h>
#include <assay/tfl_max_pool_2d.h>

#include "layer.h"

#define POOL(function, op, params_type, BOUNDS, scratch_size)                        \
  CALLER(function) {                                                                 \
    const assay_pool_2d_params p = assay_##op##_prepared(call);                      \
    const params_type params = {WINDOW(p), BOUNDS(p)};                               \
    const cmsis_nn_dims x = dims_from(p.input_dims);                                 \
    const cmsis_nn_dims filter = {.n = 1, .h = p.filter_h, .w = p.filter_w, .c = 1}; \
    const cmsis_nn_dims y = dims_from(p.output_dims);                                \
    cmsis_nn_context context;                                                        \
    if (!give_scratch(call, &context, scratch_size)) return OUT_OF_MEMORY;           \
    return answer(call, function(&context, &params, &x, IN(0), &filter, &y, OUT));   \
  }

POOL(arm_avgpool_s8, average_pool_2d, cmsis_nn_pool_params, INTEGER_BOUNDS,
     arm_avgpool_s8_get_buffer_size(y.w, x.c))
POOL(arm_avgpool_s16, average_pool_2d, cmsis_nn_pool_params, INTEGER_BOUNDS,
     arm_avgpool_s16_get_buffer_size(y.w, x.c))
POOL(arm_max_pool_s8, max_pool_2d, cmsis_nn_pool_params, INTEGER_BOUNDS, 0)
POOL(arm_max_pool_s16, max_pool_2d, cmsis_nn_pool_params, INTEGER_BOUNDS, 0)

#if ARM_NN_ENABLE_F32
POOL(arm_avg_pool_f32, average_pool_2d, cmsis_nn_pool_params_f32, FLOAT_BOUNDS, 0)
POOL(arm_max_pool_f32, max_pool_2d, cmsis_nn_pool_params_f32, FLOAT_BOUNDS, 0)
#endif
