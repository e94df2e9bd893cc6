#ifndef BARE_TFL_DEPTHWISE_CONV_2D_KERNEL_H
#define BARE_TFL_DEPTHWISE_CONV_2D_KERNEL_H

#include <assay/tfl_depthwise_conv_2d.h>

#include "routines/scale16.h"
#include "routines/window.h"

BARE_INLINE bare_window bare_depthwise_window(const assay_depthwise_conv_2d_params* p, int32_t rows,
                                              int32_t columns) {
  return (bare_window){.rows = rows,
                       .columns = columns,
                       .x_row = (ptrdiff_t)p->dilation_h * p->input_dims.w * p->input_dims.c,
                       .x_column = (ptrdiff_t)p->dilation_w * p->input_dims.c,
                       .w_row = (ptrdiff_t)p->filter_dims.w * p->output_dims.c,
                       .w_column = p->output_dims.c};
}

/* For a result that is not empty. Only the Helium kernel has scratch. That is aligned to 4 and is
 * filled from the constants alone, as a runtime would do once for a model. */
#ifdef BARE_HELIUM
size_t bare_depthwise_scratch_size(const assay_depthwise_conv_2d_params* p);
void bare_fill_depthwise_scratch(const assay_depthwise_conv_2d_params* p, const int8_t* w,
                                 void* scratch);
#endif
void bare_depthwise(const assay_depthwise_conv_2d_params* p, const int8_t* x, const int8_t* w,
                    int8_t* y, const void* scratch);
void bare_depthwise16(const assay_depthwise_conv_2d_params* p, const bare_scales16* scales,
                      const int16_t* x, const int8_t* w, int16_t* y);

#endif
