/* CONV_2D, and FULLY_CONNECTED as a case of it. */
#ifndef BARE_CONVOLUTION_H
#define BARE_CONVOLUTION_H

#include <assay/tfl_conv_2d.h>

void bare_run_convolution(assay_call* call, const assay_conv_2d_params* p);
/* For 16x8. The rescaling is wide unless the bias is i32. */
void bare_run_convolution16(assay_call* call, const assay_conv_2d_params* p, bool is_wide);

/* A variant's kernel, for a result that is not empty. The scratch is aligned to 4 and is filled
 * from the constants alone, as a runtime would do once for a model. */
size_t bare_convolution_scratch_size(const assay_conv_2d_params* p);
void bare_fill_convolution_scratch(const assay_conv_2d_params* p, const int8_t* w, void* scratch);
void bare_convolve(const assay_conv_2d_params* p, const int8_t* x, const int8_t* w, int8_t* y,
                   void* scratch);

#endif
