/* A product of matrices, with a row for each pixel: the input itself for a 1x1 filter, and else
 * patches that are copied out a few at a time.
 *
 * The scratch starts with the kernel sums, bias + input_offset * (the sum of a channel's weights),
 * so that the inner loop multiplies raw bytes, 16 at a time. The patches follow them. */
#include "convolution.h"
#include "patches.h"
#include "rescale_helium.h"

enum { BYTES = 16, CHANNELS = 4, PATCH_BYTES = 2048 };

/* How many are held at a time; 0 if the input serves as it is. */
static int32_t patches_of(const assay_conv_2d_params* p) {
  if (bare_is_pointwise(p)) return 0;
  const int32_t fitting = (PATCH_BYTES + bare_depth_of(p) - 1) / bare_depth_of(p);
  return fitting < bare_pixels_of(p) ? fitting : bare_pixels_of(p);
}

size_t bare_convolution_scratch_size(const assay_conv_2d_params* p) {
  return (size_t)p->filter_dims.n * sizeof(int32_t) +
         (size_t)patches_of(p) * (size_t)bare_depth_of(p);
}

void bare_fill_convolution_scratch(const assay_conv_2d_params* p, const int8_t* w, void* scratch) {
  uint32_t* sums = scratch; /* unsigned, since only the whole sum is sure to fit */
  const int32_t depth = bare_depth_of(p);
  const mve_pred16_t tail = vctp8q(depth % BYTES);
  for (int32_t c = 0; c < p->filter_dims.n; ++c, w += depth % BYTES) {
    int32_t sum = 0;
    for (int32_t left = depth / BYTES; left > 0; --left, w += BYTES)
      sum = vaddvaq_s8(sum, vldrbq_s8(w));
    sum = vaddvaq_s8(sum, vldrbq_z_s8(w, tail));
    sums[c] = (p->bias ? (uint32_t)p->bias[c] : 0) + (uint32_t)sum * (uint32_t)p->input_offset;
  }
}

/* Some rows, against the channels of one group. */
typedef struct product {
  const int8_t* x;
  int32_t rows;
  int32_t x_stride;
  const int8_t* weights;
  const int32_t* sums;
  int32_t first_channel;
  int32_t end_channel;
  int8_t* y; /* at channel 0 */
} product;

typedef struct four_rows {
  const int8_t* of[CHANNELS];
} four_rows;

/* The odd bytes, or else 16, go first, so that the sums need no clearing. */
BARE_INLINE int32x4_t four_dots(const int8_t* x, four_rows w, uint32_t depth, bool is_ragged,
                                bool is_long) {
  const uint32_t head = is_ragged ? (depth - 1) % BYTES + 1 : BYTES;
  const mve_pred16_t lanes = vctp8q(head);
  int32_t sums[CHANNELS];
  int8x16_t bytes = is_ragged ? vldrbq_z_s8(x, lanes) : vldrbq_s8(x);
  x += head;
#pragma GCC unroll 4
  for (int i = 0; i < CHANNELS; ++i) {
    sums[i] = vmladavq_s8(bytes, is_ragged ? vldrbq_z_s8(w.of[i], lanes) : vldrbq_s8(w.of[i]));
    w.of[i] += head;
  }
  for (uint32_t left = is_long ? (depth - 1) / BYTES : 0; left > 0; --left, x += BYTES) {
    bytes = vldrbq_s8(x);
#pragma GCC unroll 4
    for (int i = 0; i < CHANNELS; ++i) {
      sums[i] = vmladavaq_s8(sums[i], bytes, vldrbq_s8(w.of[i]));
      w.of[i] += BYTES;
    }
  }
  return (int32x4_t){sums[0], sums[1], sums[2], sums[3]};
}

/* Four channels stay while the rows pass. Past the last channel, that one is computed again. */
BARE_INLINE void multiply_as(const assay_conv_2d_params* p, const product* operands, bool is_ragged,
                             bool is_long) {
  const product m = *operands;
  const int32_t depth = bare_depth_of(p);
  const int32_t y_stride = p->output_dims.c;
  const int32_t offset = p->output_offset;
  const int32_t min = p->activation_min;
  const int32_t max = p->activation_max;
  for (int32_t c = m.first_channel; c < m.end_channel; c += CHANNELS) {
    const mve_pred16_t lanes = vctp32q(m.end_channel - c);
    const int32x4_t sums = vldrwq_z_s32(m.sums + c, lanes);
    const bare_lane_ratios ratios = bare_lane_ratios_of(vldrwq_z_s32(p->multipliers + c, lanes),
                                                        vldrwq_z_s32(p->shifts + c, lanes));
    four_rows w;
#pragma GCC unroll 4
    for (int i = 0; i < CHANNELS; ++i)
      w.of[i] = m.weights + (ptrdiff_t)(c + i < m.end_channel ? c + i : c) * depth;
    const int8_t* x = m.x;
    int8_t* y = m.y + c;
    for (int32_t left = m.rows; left > 0; --left, x += m.x_stride, y += y_stride) {
      const int32x4_t dots = four_dots(x, w, (uint32_t)depth, is_ragged, is_long);
      const int32x4_t scaled = bare_rescale_each_lane(vaddq_s32(dots, sums), &ratios);
      vstrbq_p_s32(y, bare_clamp_lanes(vaddq_n_s32(scaled, offset), min, max), lanes);
    }
  }
}

static void multiply(const assay_conv_2d_params* p, const product* m) {
  if (bare_depth_of(p) <= BYTES) {
    multiply_as(p, m, true, false);
  } else if (bare_depth_of(p) % BYTES != 0) {
    multiply_as(p, m, true, true);
  } else {
    multiply_as(p, m, false, true);
  }
}

BARE_INLINE void copy_bytes(int8_t* to, const int8_t* from, int32_t count) {
  for (int32_t i = 0; i < count; i += BYTES) {
    const mve_pred16_t lanes = vctp8q(count - i);
    vstrbq_p_s8(to + i, vldrbq_z_s8(from + i, lanes), lanes);
  }
}

void bare_convolve(const assay_conv_2d_params* p, const int8_t* x, const int8_t* w, int8_t* y,
                   void* scratch) {
  const int32_t channels = p->filter_dims.n;
  const int32_t in_a_group = channels / (p->input_dims.c / p->filter_dims.c);
  const int32_t pixels = bare_pixels_of(p);
  const int32_t depth = bare_depth_of(p);
  const int32_t held = patches_of(p);
  int8_t* patches = (int8_t*)scratch + channels * sizeof(int32_t);
  for (int32_t c = 0; c < channels; c += in_a_group, x += p->filter_dims.c) {
    if (held == 0) {
      multiply(p, &(product){x, pixels, p->input_dims.c, w, scratch, c, c + in_a_group, y});
      continue;
    }
    for (int32_t first = 0; first < pixels; first += held) {
      const int32_t rows = pixels - first < held ? pixels - first : held;
      for (int32_t i = 0; i < rows; ++i)
        bare_copy_patch(p, x, first + i, patches + (ptrdiff_t)i * depth, 1, copy_bytes);
      multiply(p, &(product){patches, rows, depth, w, scratch, c, c + in_a_group,
                             y + (ptrdiff_t)first * channels});
    }
  }
}
