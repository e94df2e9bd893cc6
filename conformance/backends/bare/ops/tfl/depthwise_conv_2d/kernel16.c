#include "kernel.h"
#include "routines/dots16.h"

static int64_t long_dot(const bare_window* taps, const int16_t* x, const int8_t* w) {
  int64_t sum = 0;
  for (ptrdiff_t i = 0; i < taps->rows; ++i) {
    for (ptrdiff_t j = 0; j < taps->columns; ++j)
      sum += (int64_t)x[i * taps->x_row + j * taps->x_column] *
             w[i * taps->w_row + j * taps->w_column];
  }
  return sum;
}

/* x and w are at the first tap inside the input. */
static void convolve_pixel16(const assay_depthwise_conv_2d_params* p, const bare_scales16* given,
                             const bare_window* taps, const int16_t* x, const int8_t* w,
                             int16_t* y) {
  const bare_scales16 scales = *given;
  const int32_t channels = p->output_dims.c;
  const bool is_plain = p->depth_multiplier == 1 && taps->rows * taps->columns <= BARE_SHORT_SUM;
  int32_t c = 0;
  for (const int32_t end = is_plain ? channels & -BARE_AT_ONCE : 0; c < end; c += BARE_AT_ONCE) {
    int32_t sums[BARE_AT_ONCE];
    bare_channel_dots16(taps, x + c, w + c, sums);
#pragma GCC unroll 4
    for (int i = 0; i < BARE_AT_ONCE; ++i)
      y[c + i] = bare_result16(&scales, &scales.channels[c + i], sums[i]);
  }
  for (; c < channels; ++c)
    y[c] = bare_result16(&scales, &scales.channels[c],
                         long_dot(taps, x + c / p->depth_multiplier, w + c));
}

void bare_depthwise16(const assay_depthwise_conv_2d_params* p, const bare_scales16* scales,
                      const int16_t* x, const int8_t* w, int16_t* y) {
  for (int32_t image = 0; image < p->output_dims.n; ++image) {
    for (int32_t i = 0; i < p->output_dims.h; ++i) {
      const bare_taps rows = BARE_ROW_TAPS(p, i);
      for (int32_t j = 0; j < p->output_dims.w; ++j, y += p->output_dims.c) {
        const bare_taps columns = BARE_COLUMN_TAPS(p, j);
        const bare_window taps = bare_depthwise_window(p, rows.count, columns.count);
        convolve_pixel16(p, scales, &taps,
                         x + bare_offset_of(&p->input_dims, image, rows.position, columns.position),
                         w + bare_offset_of(&p->filter_dims, 0, rows.first, columns.first), y);
      }
    }
  }
}
