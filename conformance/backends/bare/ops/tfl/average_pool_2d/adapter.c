#include "adapter.h"

#include <assay/tfl_average_pool_2d.h>

#include "routines/pool.h"

assay_status bare_run_average_pool_2d(assay_call* call) {
  const assay_average_pool_2d_params params = assay_average_pool_2d_prepared(call);
  bare_pool(call, &params, bare_average_of_window);
  return ASSAY_OK;
}
