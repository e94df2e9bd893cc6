#ifndef BARE_TFL_AVERAGE_POOL_2D_ADAPTER_H
#define BARE_TFL_AVERAGE_POOL_2D_ADAPTER_H

#include "ops.h"

assay_status bare_run_average_pool_2d(assay_call* call);

#define BARE_TFL_AVERAGE_POOL_2D_ENTRIES                                       \
  {BARE_ENTRY("tfl.average_pool_2d", bare_run_average_pool_2d), .types = "i8", \
   .limits = "wide_window<=1"},

#endif
