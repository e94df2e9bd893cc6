/* A 16x8 convolution as a product of matrices. The scratch holds the patches of four pixels, and
 * each channel's weights pass them once. */
#include "convolution.h"
#include "dots16.h"
#include "patches.h"
#include "scale16.h"
#include "weights.h"

typedef struct layer {
  const assay_conv_2d_params* p;
  const int8_t* weights;
  int32_t weight_zero;
  bare_scales16 scales;
  int16_t* patch;
  int16_t* patches;
  int64_t excess[BARE_AT_ONCE]; /* what the zero point of w adds to the sums of each held pixel */
} layer;

BARE_INLINE void copy_terms(int8_t* to, const int8_t* from, int32_t bytes) {
  memcpy(to, from, (size_t)bytes);
}

static void hold(layer* l, const int16_t* x, int32_t pixel, int index, int held) {
  const assay_conv_2d_params* p = l->p;
  const int32_t depth = bare_depth_of(p);
  const int16_t* patch = l->patch;
  if (bare_is_pointwise(p) && depth % BARE_PATCH_UNIT == 0) {
    patch = x + (ptrdiff_t)pixel * p->input_dims.c;
  } else {
    bare_copy_patch(p, (const int8_t*)x, pixel, (int8_t*)l->patch, sizeof *x, copy_terms);
  }
  bare_hold_patch16(patch, depth, l->patches, index, held);
  l->excess[index] = 0;
  for (int32_t i = 0; l->weight_zero != 0 && i < depth; ++i)
    l->excess[index] -= (int64_t)patch[i] * l->weight_zero;
}

/* The usual case, in which one call gives whole sums. y is at channel 0 of the first pixel. */
BARE_INLINE void multiply_short(const layer* l, int32_t c, int32_t end, int16_t* y, int held) {
  const int32_t depth = bare_depth_of(l->p);
  const ptrdiff_t y_stride = l->p->output_dims.c;
  const bare_scales16 scales = l->scales;
  for (; c < end; ++c) {
    int32_t sums[BARE_AT_ONCE];
    bare_dots16(l->patches, l->weights + (ptrdiff_t)c * depth, depth, held, sums);
    const bare_scale16 scale = scales.channels[c];
#pragma GCC unroll 4
    for (int i = 0; i < held; ++i) y[i * y_stride + c] = bare_result16(&scales, &scale, sums[i]);
  }
}

static void multiply_long(const layer* l, int32_t c, int32_t end, int16_t* y, int held) {
  const int32_t depth = bare_depth_of(l->p);
  for (; c < end; ++c) {
    int64_t totals[BARE_AT_ONCE];
    memcpy(totals, l->excess, sizeof totals);
    for (int32_t done = 0; done < depth; done += BARE_SHORT_SUM) {
      int32_t sums[BARE_AT_ONCE];
      bare_dots16(l->patches + (ptrdiff_t)done * held, l->weights + (ptrdiff_t)c * depth + done,
                  depth - done < BARE_SHORT_SUM ? depth - done : BARE_SHORT_SUM, held, sums);
      for (int i = 0; i < held; ++i) totals[i] += sums[i];
    }
    for (int i = 0; i < held; ++i)
      y[(ptrdiff_t)i * l->p->output_dims.c + c] =
          bare_result16(&l->scales, &l->scales.channels[c], totals[i]);
  }
}

static void convolve(layer* l, const int16_t* x, int16_t* y) {
  const assay_conv_2d_params* p = l->p;
  const int32_t channels = p->filter_dims.n;
  const int32_t in_a_group = channels / (p->input_dims.c / p->filter_dims.c);
  const int32_t pixels = bare_pixels_of(p);
  const bool is_short = bare_depth_of(p) <= BARE_SHORT_SUM && l->weight_zero == 0;
  for (int32_t c = 0; c < channels; c += in_a_group, x += p->filter_dims.c) {
    for (int32_t first = 0; first < pixels;) {
      const int held = pixels - first < BARE_AT_ONCE ? 1 : BARE_AT_ONCE;
      for (int i = 0; i < held; ++i) hold(l, x, first + i, i, held);
      if (is_short && held == BARE_AT_ONCE) {
        multiply_short(l, c, c + in_a_group, y + (ptrdiff_t)first * channels, BARE_AT_ONCE);
      } else {
        multiply_long(l, c, c + in_a_group, y + (ptrdiff_t)first * channels, held);
      }
      first += held;
    }
  }
}

void bare_run_convolution16(assay_call* call, const assay_conv_2d_params* p, bool is_wide) {
  if (!p->multipliers || call->outputs[0].count == 0) return;
  const size_t terms =
      ((size_t)bare_depth_of(p) + BARE_PATCH_UNIT - 1) / BARE_PATCH_UNIT * BARE_PATCH_UNIT;
  const size_t patches = 1 + (bare_pixels_of(p) < BARE_AT_ONCE ? 1 : BARE_AT_ONCE);
  layer l = {
      .p = p,
      .weights = bare_weights_of(call),
      .weight_zero = call->inputs[1].zero_point,
      .scales = {bare_channel_scales16(call, p->multipliers, p->shifts, p->filter_dims.n, is_wide),
                 is_wide, p->activation_min, p->activation_max},
      .patch = assay_scratch(call, patches * terms * sizeof(int16_t), sizeof(int32_t))};
  if (!l.weights || !l.scales.channels || !l.patch) return;
  /* A patch is read in whole units. */
  memset(l.patch + bare_depth_of(p), 0, (terms - (size_t)bare_depth_of(p)) * sizeof *l.patch);
  l.patches = l.patch + terms;
  convolve(&l, call->inputs[0].data, call->outputs[0].data);
}
