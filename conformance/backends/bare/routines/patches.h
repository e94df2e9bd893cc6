/* A convolution as a product of matrices: each pixel of the output has a patch of the input. */
#ifndef BARE_PATCHES_H
#define BARE_PATCHES_H

#include <assay/tfl_conv_2d.h>
#include <string.h>

#include "window.h"

BARE_INLINE int32_t bare_depth_of(const assay_conv_2d_params* p) {
  return p->filter_dims.h * p->filter_dims.w * p->filter_dims.c;
}

BARE_INLINE int32_t bare_pixels_of(const assay_conv_2d_params* p) {
  return p->output_dims.n * p->output_dims.h * p->output_dims.w;
}

/* Then each pixel of the input is a patch as it stands. */
BARE_INLINE bool bare_is_pointwise(const assay_conv_2d_params* p) {
  return p->filter_dims.h * p->filter_dims.w == 1 && p->stride_h * p->stride_w == 1;
}

/* x is at the group's first channel. A tap outside the input gets the zero point. */
BARE_INLINE void bare_copy_patch(const assay_conv_2d_params* p, const int8_t* x, int32_t pixel,
                                 int8_t* patch, int32_t element_size,
                                 void (*copy)(int8_t* to, const int8_t* from, int32_t count)) {
  const assay_dims in = p->input_dims;
  const assay_dims filter = p->filter_dims;
  const int32_t line = pixel / p->output_dims.w;
  const bare_taps rows = BARE_ROW_TAPS(p, line % p->output_dims.h);
  const bare_taps columns = BARE_COLUMN_TAPS(p, pixel % p->output_dims.w);
  if (rows.count < filter.h || columns.count < filter.w)
    memset(patch, (int)-p->input_offset, (size_t)bare_depth_of(p) * (size_t)element_size);
  const bool is_dense = p->dilation_w == 1 && filter.c == in.c;
  const int32_t pieces = is_dense ? 1 : columns.count;
  const int32_t size = (is_dense ? columns.count : 1) * filter.c * element_size;
  x += element_size * bare_offset_of(&in, line / p->output_dims.h, rows.position, columns.position);
  patch += element_size * bare_offset_of(&filter, 0, rows.first, columns.first);
  for (int32_t i = 0; i < rows.count; ++i) {
    for (int32_t j = 0; j < pieces; ++j)
      copy(patch + element_size * bare_offset_of(&filter, 0, i, j),
           x + element_size * bare_offset_of(&in, 0, i * p->dilation_h, j * p->dilation_w), size);
  }
}

#endif
