#ifndef BARE_TFL_CONV_2D_ADAPTER_H
#define BARE_TFL_CONV_2D_ADAPTER_H

#include "ops.h"

assay_status bare_run_conv_2d(assay_call* call);
assay_status bare_run_conv_2d_wide(assay_call* call);
assay_status bare_run_conv_2d_b32(assay_call* call);

#define BARE_TFL_CONV_2D_ENTRIES                                                                  \
  {BARE_ENTRY("tfl.conv_2d", bare_run_conv_2d), .types = "i8 i8xi4", .limits = "wide_window<=1"}, \
      {BARE_ENTRY("tfl.conv_2d", bare_run_conv_2d_wide), .types = "i16 i16xi4",                   \
       .limits = "wide_window<=1"},                                                               \
      {BARE_ENTRY("tfl.conv_2d", bare_run_conv_2d_b32), .types = "i16-b32",                       \
       .limits = "wide_window<=1"},

#endif
