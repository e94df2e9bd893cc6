/* Convolutions with a 1x1 filter. */
#include <string.h>

#include "bugs.h"
#include "conv.h"

enum { panel_depth = 512, least_cached_channels = 16, most_cached_channels = 1024 };

static void compute_corrections(const conv_params* p, const int8_t* w, int64_t* corrections) {
  const ptrdiff_t depth = p->filter_dims.c;
  for (ptrdiff_t c = 0; c < p->output_dims.c; ++c, w += depth) {
    int64_t sum = 0;
    for (ptrdiff_t k = 0; k < depth; k += panel_depth) {
      const ptrdiff_t length = lesser(panel_depth, depth - k);
      if (BUG(conv_pointwise_last_panel_sum) && k > 0 && length < panel_depth) break;
      sum += sum_of(w + k, length);
    }
    corrections[c] = sum * p->input_offset;
  }
}

/* What the input offset adds to each channel's sum. */
static void fill_corrections(const conv_params* p, const int8_t* w, int64_t* corrections) {
  static struct {
    uint64_t weights;
    int32_t channels, depth, input_offset;
    int64_t corrections[most_cached_channels];
  } cache;
  const int32_t channels = p->output_dims.c;
  const int32_t depth = p->filter_dims.c;
  if (channels < least_cached_channels || channels > most_cached_channels) {
    compute_corrections(p, w, corrections);
    return;
  }
  const uint64_t weights = fingerprint(w, (size_t)channels * (size_t)depth);
  if (cache.weights != weights || cache.channels != channels || cache.depth != depth ||
      (cache.input_offset != p->input_offset && !BUG(conv_pointwise_sums_cache_offset))) {
    compute_corrections(p, w, cache.corrections);
    cache.weights = weights;
    cache.channels = channels;
    cache.depth = depth;
    cache.input_offset = p->input_offset;
  }
  memcpy(corrections, cache.corrections, (size_t)channels * sizeof *corrections);
}

void conv_pointwise(assay_call* call, const conv_params* p, const int8_t* x, const int8_t* w,
                    int8_t* y) {
  const ptrdiff_t depth = p->filter_dims.c;
  const ptrdiff_t channels = p->output_dims.c;
  int64_t* corrections = assay_scratch(call, (size_t)channels * sizeof(int64_t), sizeof(int64_t));
  if (!corrections) return;
  fill_corrections(p, w, corrections);
  ptrdiff_t pixels = (ptrdiff_t)p->input_dims.n * p->input_dims.h * p->input_dims.w;
  if (BUG(conv_pointwise_pixel_count_u16)) pixels = (uint16_t)pixels;
  for (ptrdiff_t first = 0; first < pixels; first += 4) {
    const ptrdiff_t end = lesser(first + 4, pixels);
    const bool is_leftover = first > 0 && end - first < 4;
    for (ptrdiff_t c = 0; c < channels; ++c) {
      const bool is_unpaired = c > 0 && c == channels - 1 && c % 2 == 0;
      const bool is_stale = BUG(conv_pointwise_corner_shift) && is_leftover && is_unpaired;
      const int32_t shift = p->shifts[is_stale ? c - 1 : c];
      const int64_t start = corrections[c] + bias_at(p->bias, c);
      for (ptrdiff_t i = first; i < end; ++i) {
        const int64_t sum = start + dot(x + i * depth, 0, w + c * depth, depth);
        y[i * channels + c] = ACTIVATE(p, rescale(sum, p->multipliers[c], shift));
      }
    }
  }
}

void conv_strided_pointwise(const conv_params* p, const int8_t* x, const int8_t* w, int8_t* y) {
  const assay_dims in = p->input_dims;
  const assay_dims out = p->output_dims;
  for (ptrdiff_t row = 0; row < (ptrdiff_t)out.n * out.h; ++row) {
    const ptrdiff_t start = BUG(conv_strided_pointwise_batch_rows)
                                ? pixel_at(in, 0, row * p->stride_h, 0)
                                : pixel_at(in, row / out.h, row % out.h * p->stride_h, 0);
    for (ptrdiff_t j = 0; j < out.w; ++j) {
      const int8_t* pixel = x + start + j * p->stride_w * in.c;
      for (ptrdiff_t c = 0; c < out.c; ++c)
        *y++ = conv_output(p, dot(pixel, p->input_offset, w + c * in.c, in.c), c);
    }
  }
}
