/* The paths of the convolution. */
#ifndef CONV_H
#define CONV_H

#include <assay/tfl_conv_2d.h>

#include "arithmetic.h"

typedef assay_conv_2d_params conv_params;

static inline int8_t conv_output(const conv_params* p, int64_t sum, ptrdiff_t c) {
  return ACTIVATE(p, rescale(sum + bias_at(p->bias, c), p->multipliers[c], p->shifts[c]));
}

void conv_pointwise(assay_call* call, const conv_params* p, const int8_t* x, const int8_t* w,
                    int8_t* y);
void conv_strided_pointwise(const conv_params* p, const int8_t* x, const int8_t* w, int8_t* y);
void conv_im2col(assay_call* call, const conv_params* p, const int8_t* x, const int8_t* w,
                 int8_t* y);

#endif
