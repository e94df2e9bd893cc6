/* Four channels at a time. A word of x and one of w are widened to pairs, and SMLABB and SMLATT
 * multiply their halves. */
#include "kernel.h"
#include "routines/rescale.h"
#include "routines/window.h"
#include "routines/words_dsp.h"

enum { LANES = 4 };

/* The taps inside the input, and the steps from one to the next. */
typedef struct window {
  const int8_t* x; /* at the first */
  const int8_t* w;
  int32_t rows;
  int32_t columns;
  ptrdiff_t x_row;
  ptrdiff_t x_column;
  ptrdiff_t w_row;
  ptrdiff_t w_column;
} window;

/* How four output channels find their inputs. */
typedef enum spread { NEIGHBOURS, ONE_FOR_ALL, SINGLE_CHANNEL } spread;

BARE_INLINE void add_tap(int32_t* sums, const int8_t* x, const int8_t* w, int16x2_t offsets,
                         spread kind) {
  if (kind == SINGLE_CHANNEL) {
    sums[0] = __smlabb(*x + offsets, *w, sums[0]);
    return;
  }
  const int8x4_t values = kind == NEIGHBOURS ? bare_word_at(x) : 0;
  const int8x4_t weights = bare_word_at(w);
  const int16x2_t even_w = __sxtb16(weights);
  const int16x2_t even = kind == NEIGHBOURS ? __sxtab16(offsets, values) : *x + offsets;
  sums[0] = __smlabb(even, even_w, sums[0]);
  sums[2] = kind == NEIGHBOURS ? __smlatt(even, even_w, sums[2]) : __smlabt(even, even_w, sums[2]);
  const int16x2_t odd_w = bare_odd_elements(weights);
  const int16x2_t odd = kind == NEIGHBOURS ? bare_odd_elements_plus(offsets, values) : even;
  sums[1] = __smlabb(odd, odd_w, sums[1]);
  sums[3] = kind == NEIGHBOURS ? __smlatt(odd, odd_w, sums[3]) : __smlabt(odd, odd_w, sums[3]);
}

/* The channels from c to `end`. In a usual layer, `usual_columns` is the number of the window's
 * columns, which are neighbours in x, and no activation follows. In another it is 0. */
BARE_INLINE void convolve_as(const assay_depthwise_conv_2d_params* p, const window* taps, int32_t c,
                             int32_t end, int8_t* restrict y, spread kind, int usual_columns) {
  const bool is_usual = usual_columns > 0;
  const int lanes = kind == SINGLE_CHANNEL ? 1 : LANES;
  const int16x2_t offsets = bare_pair_of(p->input_offset, p->input_offset);
  const int32_t columns = taps->columns;
  const ptrdiff_t w_column = taps->w_column;
  const ptrdiff_t x_column = is_usual ? w_column : taps->x_column;
  for (; c < end; c += lanes) {
    int32_t sums[LANES] = {0};
    if (p->bias) {
#pragma GCC unroll 4
      for (int i = 0; i < lanes; ++i) sums[i] = p->bias[c + i];
    }
    const int8_t* x = taps->x + (kind == NEIGHBOURS ? c : c / p->depth_multiplier);
    const int8_t* w = taps->w + c;
    for (int32_t left = taps->rows; left > 0; --left, x += taps->x_row, w += taps->w_row) {
      if (is_usual) {
#pragma GCC unroll 3
        for (ptrdiff_t j = 0; j < usual_columns; ++j)
          add_tap(sums, x + j * x_column, w + j * w_column, offsets, kind);
        continue;
      }
      for (ptrdiff_t j = 0; j < columns; ++j)
        add_tap(sums, x + j * x_column, w + j * w_column, offsets, kind);
    }
    const int32_t* multipliers = p->multipliers + c;
    const int32_t* shifts = p->shifts + c;
    const int32_t offset = p->output_offset;
#pragma GCC unroll 4
    for (int i = 0; i < lanes; ++i) {
      const int32_t unclamped = bare_rescale(sums[i], multipliers[i], shifts[i]) + offset;
      y[c + i] = (int8_t)(is_usual ? __ssat(unclamped, 8)
                                   : bare_clamp(unclamped, p->activation_min, p->activation_max));
    }
  }
}

static __attribute__((noinline)) void convolve_usual_pixel(const assay_depthwise_conv_2d_params* p,
                                                           const window* taps, int8_t* y) {
  if (taps->columns == 3) {
    convolve_as(p, taps, 0, p->output_dims.c, y, NEIGHBOURS, 3);
  } else {
    convolve_as(p, taps, 0, p->output_dims.c, y, NEIGHBOURS, 2);
  }
}

static __attribute__((noinline)) void convolve_pixel(const assay_depthwise_conv_2d_params* p,
                                                     const window* taps, int8_t* y) {
  int32_t whole = p->output_dims.c & -LANES;
  if (p->depth_multiplier == 1) {
    convolve_as(p, taps, 0, whole, y, NEIGHBOURS, 0);
  } else if (p->depth_multiplier % LANES == 0) {
    convolve_as(p, taps, 0, whole, y, ONE_FOR_ALL, 0);
  } else {
    whole = 0;
  }
  convolve_as(p, taps, whole, p->output_dims.c, y, SINGLE_CHANNEL, 0);
}

void bare_depthwise(const assay_depthwise_conv_2d_params* p, const int8_t* x, const int8_t* w,
                    int8_t* y, const void* scratch) {
  (void)scratch;
  const int32_t channels = p->output_dims.c;
  const bool is_usual = p->depth_multiplier == 1 && p->dilation_w == 1 && channels % LANES == 0 &&
                        bare_spans_i8(p->activation_min, p->activation_max);
  window taps = {.x_row = (ptrdiff_t)p->dilation_h * p->input_dims.w * p->input_dims.c,
                 .x_column = (ptrdiff_t)p->dilation_w * p->input_dims.c,
                 .w_row = (ptrdiff_t)p->filter_dims.w * channels,
                 .w_column = channels};
  for (int32_t image = 0; image < p->output_dims.n; ++image) {
    for (int32_t i = 0; i < p->output_dims.h; ++i) {
      const bare_taps rows = BARE_ROW_TAPS(p, i);
      taps.rows = rows.count;
      for (int32_t j = 0; j < p->output_dims.w; ++j, y += channels) {
        const bare_taps columns = BARE_COLUMN_TAPS(p, j);
        taps.x = x + bare_offset_of(&p->input_dims, image, rows.position, columns.position);
        taps.w = w + bare_offset_of(&p->filter_dims, 0, rows.first, columns.first);
        taps.columns = columns.count;
        if (is_usual && (columns.count == 2 || columns.count == 3)) {
          convolve_usual_pixel(p, &taps, y);
        } else {
          convolve_pixel(p, &taps, y);
        }
      }
    }
  }
}
