#ifndef BARE_TFL_DEPTHWISE_CONV_2D_KERNEL_H
#define BARE_TFL_DEPTHWISE_CONV_2D_KERNEL_H

#include <assay/tfl_depthwise_conv_2d.h>

/* For a result that is not empty. Only the Helium kernel has scratch. That is aligned to 4 and is
 * filled from the constants alone, as a runtime would do once for a model. */
#ifdef BARE_HELIUM
size_t bare_depthwise_scratch_size(const assay_depthwise_conv_2d_params* p);
void bare_fill_depthwise_scratch(const assay_depthwise_conv_2d_params* p, const int8_t* w,
                                 void* scratch);
#endif
void bare_depthwise(const assay_depthwise_conv_2d_params* p, const int8_t* x, const int8_t* w,
                    int8_t* y, const void* scratch);

#endif
