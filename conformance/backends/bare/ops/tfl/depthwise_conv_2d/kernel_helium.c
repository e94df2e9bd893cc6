/* Eight channels at a time, in 16-bit lanes. VMULL widens their even and their odd lanes apart, so
 * the scratch holds each block's constants in that order, and its weights side by side. */
#include "kernel.h"
#include "routines/rescale_helium.h"
#include "routines/window.h"

enum { LANES = 8 };

typedef struct half_block {
  int32_t bias[4];
  int32_t left[4];
  int32_t multiplier[4];
  int32_t right[4];
} half_block;

/* Lanes past the last channel repeat it. */
typedef struct block {
  half_block even;
  half_block odd;
  int32_t input_channel;  /* of the first lane */
  uint16_t inputs[LANES]; /* of each lane, from that one on */
  int8_t weights[];       /* LANES for each tap */
} block;

static size_t block_size(const assay_depthwise_conv_2d_params* p) {
  return sizeof(block) + (size_t)p->filter_dims.h * (size_t)p->filter_dims.w * LANES;
}

size_t bare_depthwise_scratch_size(const assay_depthwise_conv_2d_params* p) {
  return (size_t)((p->output_dims.c + LANES - 1) / LANES) * block_size(p);
}

static void fill_half(const assay_depthwise_conv_2d_params* p, int32_t first, half_block* half) {
  const uint32x4_t channels = vminq_u32(vidupq_n_u32(first, 2), vdupq_n_u32(p->output_dims.c - 1));
  const bare_lane_ratios ratios =
      bare_lane_ratios_of(vldrwq_gather_shifted_offset_s32(p->multipliers, channels),
                          vldrwq_gather_shifted_offset_s32(p->shifts, channels));
  vstrwq_s32(half->bias,
             p->bias ? vldrwq_gather_shifted_offset_s32(p->bias, channels) : vdupq_n_s32(0));
  vstrwq_s32(half->left, ratios.left);
  vstrwq_s32(half->multiplier, ratios.multiplier);
  vstrwq_s32(half->right, ratios.right);
}

void bare_fill_depthwise_scratch(const assay_depthwise_conv_2d_params* p, const int8_t* w,
                                 void* scratch) {
  const int32_t channels = p->output_dims.c;
  const int32_t taps = p->filter_dims.h * p->filter_dims.w;
  for (int32_t c = 0; c < channels; c += LANES, scratch = (uint8_t*)scratch + block_size(p)) {
    block* b = scratch;
    fill_half(p, c, &b->even);
    fill_half(p, c + 1, &b->odd);
    b->input_channel = c / p->depth_multiplier;
    for (int32_t i = 0; i < LANES; ++i) {
      const int32_t channel = c + i < channels ? c + i : channels - 1;
      b->inputs[i] = (uint16_t)(channel / p->depth_multiplier - b->input_channel);
    }
    const mve_pred16_t lanes = vctp16q(channels - c);
    for (ptrdiff_t tap = 0; tap < taps; ++tap)
      vstrbq_s16(b->weights + tap * LANES, vldrbq_z_s16(w + tap * channels + c, lanes));
  }
}

BARE_INLINE int32x4_t rescale(int32x4_t sum, const half_block* half) {
  const bare_lane_ratios ratios = {vldrwq_s32(half->left), vldrwq_s32(half->multiplier),
                                   vldrwq_s32(half->right)};
  return bare_rescale_each_lane(sum, &ratios);
}

/* Neighbouring pixels of one output row, whose windows keep the same taps. */
typedef struct stretch {
  const int8_t* x; /* at the first tap inside the input */
  int32_t first_tap;
  int32_t rows;
  int32_t columns;
  int32_t pixels;
  int8_t* y;
} stretch;

/* With constant `rows` and `columns` the taps unroll. A block `gathers` unless its lanes are eight
 * neighbours in the input. */
BARE_INLINE void convolve_as(const assay_depthwise_conv_2d_params* p, const stretch* s,
                             const block* b, int32_t c, int32_t rows, int32_t columns,
                             int32_t filter_w, bool gathers) {
  const ptrdiff_t x_row = (ptrdiff_t)p->dilation_h * p->input_dims.w * p->input_dims.c;
  const ptrdiff_t x_column = (ptrdiff_t)p->dilation_w * p->input_dims.c;
  const ptrdiff_t x_pixel = (ptrdiff_t)p->stride_w * p->input_dims.c;
  const int32_t channels = p->output_dims.c;
  const int16_t input_offset = (int16_t)p->input_offset;
  const int16_t output_offset = (int16_t)p->output_offset;
  const int16x8_t min = vdupq_n_s16((int16_t)p->activation_min);
  const int16x8_t max = vdupq_n_s16((int16_t)p->activation_max);
  const mve_pred16_t lanes = vctp16q(channels - c);
  const int8_t* x = s->x + b->input_channel;
  const int8_t* w = b->weights + (ptrdiff_t)s->first_tap * LANES;
  int8_t* y = s->y + c;
  for (int32_t left = s->pixels; left > 0; --left, x += x_pixel, y += channels) {
    int32x4_t even = vldrwq_s32(b->even.bias);
    int32x4_t odd = vldrwq_s32(b->odd.bias);
    const uint16x8_t inputs = vldrhq_u16(b->inputs);
#pragma GCC unroll 3
    for (ptrdiff_t i = 0; i < rows; ++i) {
#pragma GCC unroll 3
      for (ptrdiff_t j = 0; j < columns; ++j) {
        const int8_t* tap = x + i * x_row + j * x_column;
        const int16x8_t values = vaddq_n_s16(
            gathers ? vldrbq_gather_offset_s16(tap, inputs) : vldrbq_s16(tap), input_offset);
        const int16x8_t weights = vldrbq_s16(w + (i * filter_w + j) * LANES);
        even = vaddq_s32(even, vmullbq_int_s16(values, weights));
        odd = vaddq_s32(odd, vmulltq_int_s16(values, weights));
      }
    }
    even = rescale(even, &b->even);
    int16x8_t result = vqmovnbq_s32(vreinterpretq_s16_s32(even), even);
    result = vqaddq_n_s16(vqmovntq_s32(result, rescale(odd, &b->odd)), output_offset);
    result = vminq_s16(vmaxq_s16(result, min), max);
    if (gathers) {
      vstrbq_p_s16(y, result, lanes);
    } else {
      vstrbq_s16(y, result);
    }
  }
}

static void convolve(const assay_depthwise_conv_2d_params* p, const stretch* s,
                     const void* scratch) {
  const int32_t channels = p->output_dims.c;
  const int32_t filter_w = p->filter_dims.w;
  const bool is_3x3 = s->rows == 3 && s->columns == 3 && filter_w == 3;
  const size_t size = block_size(p);
  for (int32_t c = 0; c < channels; c += LANES, scratch = (const uint8_t*)scratch + size) {
    const bool gathers = p->depth_multiplier > 1 || channels - c < LANES;
    if (is_3x3 && gathers) {
      convolve_as(p, s, scratch, c, 3, 3, 3, true);
    } else if (is_3x3) {
      convolve_as(p, s, scratch, c, 3, 3, 3, false);
    } else if (gathers) {
      convolve_as(p, s, scratch, c, s->rows, s->columns, filter_w, true);
    } else {
      convolve_as(p, s, scratch, c, s->rows, s->columns, filter_w, false);
    }
  }
}

/* The pixels from a whole window on, up to the last that is whole. */
static int32_t whole_windows(const assay_depthwise_conv_2d_params* p, int32_t position) {
  return (p->input_dims.w - 1 - position - (p->filter_dims.w - 1) * p->dilation_w) / p->stride_w +
         1;
}

void bare_depthwise(const assay_depthwise_conv_2d_params* p, const int8_t* x, const int8_t* w,
                    int8_t* y, const void* scratch) {
  (void)w;
  for (int32_t image = 0; image < p->output_dims.n; ++image) {
    for (int32_t i = 0; i < p->output_dims.h; ++i) {
      const bare_taps rows = BARE_ROW_TAPS(p, i);
      for (int32_t j = 0; j < p->output_dims.w;) {
        const bare_taps columns = BARE_COLUMN_TAPS(p, j);
        const stretch s = {
            .x = x + bare_offset_of(&p->input_dims, image, rows.position, columns.position),
            .first_tap = rows.first * p->filter_dims.w + columns.first,
            .rows = rows.count,
            .columns = columns.count,
            .pixels = columns.count == p->filter_dims.w ? whole_windows(p, columns.position) : 1,
            .y = y + bare_offset_of(&p->output_dims, image, i, j)};
        convolve(p, &s, scratch);
        j += s.pixels;
      }
    }
  }
}
