#ifndef BARE_TFL_FULLY_CONNECTED_ADAPTER_H
#define BARE_TFL_FULLY_CONNECTED_ADAPTER_H

#include "ops.h"

assay_status bare_run_fully_connected(assay_call* call);

#define BARE_TFL_FULLY_CONNECTED_ENTRIES                                             \
  {BARE_ENTRY("tfl.fully_connected", bare_run_fully_connected), .types = "i8 i8xi4", \
   .limits = "weight_zero_point<=1"},

#endif
