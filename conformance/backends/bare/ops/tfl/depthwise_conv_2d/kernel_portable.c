#include "kernel.h"
#include "routines/rescale.h"
#include "routines/window.h"

/* Unsigned, since only the whole sum is sure to fit. Out of line, so that its loop does not spill
 * registers. */
static __attribute__((noinline)) uint32_t dot(const bare_window* taps, const int8_t* x,
                                              const int8_t* w, int32_t offset) {
  const ptrdiff_t x_column = taps->x_column;
  const ptrdiff_t w_column = taps->w_column;
  uint32_t sum = 0;
  for (ptrdiff_t i = 0; i < taps->rows; ++i) {
    const int8_t* values = x + i * taps->x_row;
    const int8_t* weights = w + i * taps->w_row;
    for (ptrdiff_t j = 0; j < taps->columns; ++j)
      sum += (uint32_t)((values[j * x_column] + offset) * weights[j * w_column]);
  }
  return sum;
}

/* x and w are at the first tap inside the input. */
static void convolve_pixel(const assay_depthwise_conv_2d_params* p, const int8_t* x,
                           const int8_t* w, int32_t rows, int32_t columns, int8_t* y) {
  const int32_t channels = p->output_dims.c;
  const bare_window taps = bare_depthwise_window(p, rows, columns);
  for (int32_t c = 0; c < channels; ++x) {
    for (const int32_t end = c + p->depth_multiplier; c < end; ++c) {
      const uint32_t sum =
          (p->bias ? (uint32_t)p->bias[c] : 0) + dot(&taps, x, w + c, p->input_offset);
      const int32_t scaled = bare_rescale((int32_t)sum, p->multipliers[c], p->shifts[c]);
      y[c] = (int8_t)bare_clamp(scaled + p->output_offset, p->activation_min, p->activation_max);
    }
  }
}

void bare_depthwise(const assay_depthwise_conv_2d_params* p, const int8_t* x, const int8_t* w,
                    int8_t* y, const void* scratch) {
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
