#ifndef BARE_TFL_FULLY_CONNECTED_ADAPTER_H
#define BARE_TFL_FULLY_CONNECTED_ADAPTER_H

#include "ops.h"

assay_status bare_run_fully_connected(assay_call* call);
assay_status bare_run_fully_connected_wide(assay_call* call);
assay_status bare_run_fully_connected_b32(assay_call* call);

#define BARE_TFL_FULLY_CONNECTED_ENTRIES                                                        \
  {BARE_ENTRY("tfl.fully_connected", bare_run_fully_connected), .types = "i8 i8xi4",            \
   .limits = "weight_zero_point<=1"},                                                           \
      {BARE_ENTRY("tfl.fully_connected", bare_run_fully_connected_wide), .types = "i16 i16xi4", \
       .limits = "weight_zero_point<=1"},                                                       \
      {BARE_ENTRY("tfl.fully_connected", bare_run_fully_connected_b32), .types = "i16-b32",     \
       .limits = "weight_zero_point<=1"},

#endif
