/* A product of matrices. The patches of four pixels are widened to 16 bits, with the input's offset
 * added, and each channel's weights then pass them once, two products to an SMLAD.
 *
 * The scratch holds those patches interleaved: for each word of weights, a `bare_wide_word` of each
 * pixel. The bytes of one patch follow, unless the input serves as it is. */
#include "convolution.h"
#include "patches.h"
#include "rescale.h"
#include "words_dsp.h"

enum { PIXELS = 4 };

static size_t wide_words_of(const assay_conv_2d_params* p) {
  return (size_t)(bare_pixels_of(p) < PIXELS ? 1 : PIXELS) *
         (((size_t)bare_depth_of(p) + BARE_WORD - 1) / BARE_WORD);
}

size_t bare_convolution_scratch_size(const assay_conv_2d_params* p) {
  return wide_words_of(p) * sizeof(bare_wide_word) +
         (bare_is_pointwise(p) ? 0 : (size_t)bare_depth_of(p));
}

void bare_fill_convolution_scratch(const assay_conv_2d_params* p, const int8_t* w, void* scratch) {
  (void)p;
  (void)w;
  (void)scratch;
}

BARE_INLINE void copy_words(int8_t* to, const int8_t* from, int32_t count) {
  for (; count >= BARE_WORD; count -= BARE_WORD, to += BARE_WORD, from += BARE_WORD)
    memcpy(to, from, BARE_WORD);
  if (count & 2) memcpy(to, from, 2);
  if (count & 1) to[count - 1] = from[count - 1];
}

BARE_INLINE bare_wide_word widened(int8x4_t word, int16x2_t offsets) {
  return (bare_wide_word){__sxtab16(offsets, word), bare_odd_elements_plus(offsets, word)};
}

BARE_INLINE void widen(const int8_t* patch, int32_t depth, int16x2_t offsets, bare_wide_word* to,
                       int pixels) {
  for (const int8_t* end = patch + (depth & -BARE_WORD); patch != end;
       patch += BARE_WORD, to += pixels)
    *to = widened(bare_word_at(patch), offsets);
  if (depth % BARE_WORD != 0) *to = widened(bare_short_word_at(patch, depth % BARE_WORD), offsets);
}

/* The channels of one group. */
typedef struct group {
  const int8_t* weights; /* of the first */
  int32_t first;
  int32_t end;
} group;

/* y is at channel 0 of the first pixel. */
BARE_INLINE void multiply_as(const assay_conv_2d_params* p, const group* g,
                             const bare_wide_word* patches, int8_t* y, int pixels, bool spans_i8) {
  const int32_t depth = bare_depth_of(p);
  const int8_t* w = g->weights;
  for (int32_t c = g->first; c < g->end; ++c) {
    const int32_t bias = p->bias ? p->bias[c] : 0;
    int32_t sums[PIXELS] = {bias, bias, bias, bias};
    w = bare_add_dots(sums, w, depth, patches, pixels);
    const int32_t multiplier = p->multipliers[c];
    const int32_t shift = p->shifts[c];
    const int32_t offset = p->output_offset;
    const int32_t min = p->activation_min;
    const int32_t max = p->activation_max;
    const ptrdiff_t y_stride = p->output_dims.c;
    int8_t* to = y + c;
#pragma GCC unroll 4
    for (int i = 0; i < pixels; ++i, to += y_stride) {
      const int32_t unclamped = bare_rescale(sums[i], multiplier, shift) + offset;
      *to = (int8_t)(spans_i8 ? __ssat(unclamped, 8) : bare_clamp(unclamped, min, max));
    }
  }
}

static __attribute__((noinline)) void multiply(const assay_conv_2d_params* p, const group* g,
                                               const bare_wide_word* patches, int8_t* y,
                                               int pixels) {
  if (pixels == 1) {
    multiply_as(p, g, patches, y, 1, false);
  } else if (bare_spans_i8(p->activation_min, p->activation_max)) {
    multiply_as(p, g, patches, y, PIXELS, true);
  } else {
    multiply_as(p, g, patches, y, PIXELS, false);
  }
}

void bare_convolve(const assay_conv_2d_params* p, const int8_t* x, const int8_t* w, int8_t* y,
                   void* scratch) {
  const int32_t channels = p->filter_dims.n;
  const int32_t in_a_group = channels / (p->input_dims.c / p->filter_dims.c);
  const int32_t pixels = bare_pixels_of(p);
  const int32_t depth = bare_depth_of(p);
  const bool is_pointwise = bare_is_pointwise(p);
  const int16x2_t offsets = bare_pair_of(p->input_offset, p->input_offset);
  bare_wide_word* patches = scratch;
  int8_t* bytes = (int8_t*)(patches + wide_words_of(p));
  for (int32_t c = 0; c < channels; c += in_a_group, x += p->filter_dims.c) {
    const group g = {w + (ptrdiff_t)c * depth, c, c + in_a_group};
    for (int32_t first = 0; first < pixels;) {
      const int held = pixels - first < PIXELS ? 1 : PIXELS;
      for (int i = 0; i < held; ++i) {
        if (!is_pointwise) bare_copy_patch(p, x, first + i, bytes, 1, copy_words);
        const int8_t* patch = is_pointwise ? x + (ptrdiff_t)(first + i) * p->input_dims.c : bytes;
        widen(patch, depth, offsets, patches + i, held);
      }
      multiply(p, &g, patches, y + (ptrdiff_t)first * channels, held);
      first += held;
    }
  }
}
