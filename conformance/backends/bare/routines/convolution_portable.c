#include "convolution.h"
#include "rescale.h"
#include "window.h"

size_t bare_convolution_scratch_size(const assay_conv_2d_params* p) {
  (void)p;
  return 0;
}

void bare_fill_convolution_scratch(const assay_conv_2d_params* p, const int8_t* w, void* scratch) {
  (void)p;
  (void)w;
  (void)scratch;
}

/* Unsigned, since only the whole sum is sure to fit. Out of line, so that its loop does not spill
 * registers. */
static __attribute__((noinline)) uint32_t dot(const int8_t* x, const int8_t* w, int32_t count,
                                              int32_t offset) {
  uint32_t sum = 0;
  for (int32_t i = 0; i < count; ++i) sum += (uint32_t)((x[i] + offset) * w[i]);
  return sum;
}

/* x and w are at the first tap inside the input. */
static void convolve_pixel(const assay_conv_2d_params* p, const int8_t* x, const int8_t* w,
                           int32_t rows, int32_t columns, int8_t* y) {
  const assay_dims filter = p->filter_dims;
  const ptrdiff_t x_row = (ptrdiff_t)p->dilation_h * p->input_dims.w * p->input_dims.c;
  const ptrdiff_t x_column = (ptrdiff_t)p->dilation_w * p->input_dims.c;
  const int32_t in_a_group = filter.n / (p->input_dims.c / filter.c);
  for (int32_t c = 0; c < filter.n; x += filter.c) {
    for (const int32_t end = c + in_a_group; c < end; ++c) {
      uint32_t sum = p->bias ? (uint32_t)p->bias[c] : 0;
      for (int32_t i = 0; i < rows; ++i) {
        for (int32_t j = 0; j < columns; ++j)
          sum += dot(x + i * x_row + j * x_column, w + bare_offset_of(&filter, c, i, j), filter.c,
                     p->input_offset);
      }
      const int32_t scaled = bare_rescale((int32_t)sum, p->multipliers[c], p->shifts[c]);
      y[c] = (int8_t)bare_clamp(scaled + p->output_offset, p->activation_min, p->activation_max);
    }
  }
}

void bare_convolve(const assay_conv_2d_params* p, const int8_t* x, const int8_t* w, int8_t* y,
                   void* scratch) {
  (void)scratch;
  for (int32_t image = 0; image < p->output_dims.n; ++image) {
    for (int32_t i = 0; i < p->output_dims.h; ++i) {
      const bare_taps rows = BARE_ROW_TAPS(p, i);
      for (int32_t j = 0; j < p->output_dims.w; ++j, y += p->output_dims.c) {
        const bare_taps columns = BARE_COLUMN_TAPS(p, j);
        convolve_pixel(p,
                       x + bare_offset_of(&p->input_dims, image, rows.position, columns.position),
                       w + bare_offset_of(&p->filter_dims, 0, rows.first, columns.first),
                       rows.count, columns.count, y);
      }
    }
  }
}
