/* The fully connected layer, with offsets folded into the bias. */
#include <assay/tfl_fully_connected.h>
#include <string.h>

#include "arithmetic.h"
#include "bugs.h"
#include "kernels.h"

typedef assay_fully_connected_params fc_params;

enum { band_rows = 32, least_cached_channels = 16, most_cached_channels = 1024 };

static void compute_folded(const fc_params* p, const int8_t* w, int64_t* folded) {
  for (ptrdiff_t c = 0; c < p->output_dims.c; ++c) {
    int64_t sum = sum_of(w + c * p->depth, p->depth);
    if (BUG(fc_weight_sum_i16)) sum = (int16_t)sum;
    folded[c] =
        bias_at(p->bias, c) + (sum + (int64_t)p->depth * p->filter_offset) * p->input_offset;
  }
}

static void fill_folded(const fc_params* p, const int8_t* w, int64_t* folded) {
  static uint64_t cached_key[6];
  static int64_t cached[most_cached_channels];
  const size_t channels = (size_t)p->output_dims.c;
  if (channels < least_cached_channels || channels > most_cached_channels) {
    compute_folded(p, w, folded);
    return;
  }
  const bool keys_bias = p->bias && !BUG(fc_folded_cache_ignores_bias);
  const uint64_t key[6] = {channels,
                           (uint64_t)p->depth,
                           (uint64_t)p->input_offset,
                           (uint64_t)p->filter_offset,
                           fingerprint(w, channels * (size_t)p->depth),
                           keys_bias ? fingerprint(p->bias, channels * sizeof *p->bias) : 0};
  if (memcmp(key, cached_key, sizeof key) != 0) {
    compute_folded(p, w, cached);
    memcpy(cached_key, key, sizeof key);
  }
  memcpy(folded, cached, channels * sizeof *folded);
}

/* Steps of sixteen, a half step, and a scalar tail. */
static int64_t unrolled_dot(const int8_t* x, const int8_t* w, ptrdiff_t depth) {
  int64_t sum = 0;
  for (; depth >= 16; depth -= 16, x += 16, w += 16) sum += dot(x, 0, w, 16);
  if (depth >= 8) {
    sum += dot(x, 0, w, 8);
    depth -= 8;
    x += 8;
    if (!BUG(fc_vector_tail_after_half_step)) w += 8;
  }
  return sum + dot(x, 0, w, depth);
}

static int32_t vector_rescale(int64_t sum, int32_t multiplier, int32_t shift) {
  if (shift >= 0) return rescale(sum, multiplier, shift);
  const int64_t high = high_product(sum, multiplier);
  int64_t half = (int64_t)1 << (-shift - 1);
  if (BUG(fc_vector_rounding_u16)) half = (uint16_t)half;
  return (int32_t)(high < 0 ? -((half - high) >> -shift) : (high + half) >> -shift);
}

static void fc_vector(const fc_params* p, const int64_t* folded, const int8_t* x, const int8_t* w,
                      int8_t* y) {
  const ptrdiff_t depth = BUG(fc_vector_depth_u16) ? (uint16_t)p->depth : p->depth;
  const int64_t row_term = sum_of(x, depth) * p->filter_offset;
  for (ptrdiff_t c = 0; c < p->output_dims.c; ++c) {
    const int64_t sum = folded[c] + row_term + unrolled_dot(x, w + c * p->depth, depth);
    y[c] = ACTIVATE(p, vector_rescale(sum, p->multipliers[c], p->shifts[c]));
  }
}

/* Up to `band_rows` rows, in tiles of four rows and four channels. */
static void fc_band(const fc_params* p, const int64_t* folded, const int64_t* row_terms,
                    ptrdiff_t rows, const int8_t* x, const int8_t* w, int8_t* y) {
  const ptrdiff_t channels = p->output_dims.c;
  for (ptrdiff_t c = 0; c < channels; ++c) {
    for (ptrdiff_t row = 0; row < rows; ++row) {
      const bool is_full_tile = p->depth % 8 == 0 && row < rows / 4 * 4 && c < channels / 4 * 4;
      const int32_t shift = p->shifts[BUG(fc_tile_shared_shift) && is_full_tile ? c / 4 * 4 : c];
      const int64_t sum =
          folded[c] + row_terms[row] + dot(x + row * p->depth, 0, w + c * p->depth, p->depth);
      y[row * channels + c] = ACTIVATE(p, rescale(sum, p->multipliers[c], shift));
    }
  }
}

static void fc_matrix(const fc_params* p, const int64_t* folded, const int8_t* x, const int8_t* w,
                      int8_t* y) {
  int64_t row_terms[band_rows] = {0};
  for (ptrdiff_t first = 0; first < p->rows; first += band_rows) {
    const ptrdiff_t rows = lesser(band_rows, p->rows - first);
    const int8_t* band = x + first * p->depth;
    if (p->filter_offset != 0 && (first == 0 || !BUG(fc_band_stale_row_sums))) {
      for (ptrdiff_t row = 0; row < rows; ++row)
        row_terms[row] = sum_of(band + row * p->depth, p->depth) * p->filter_offset;
    }
    fc_band(p, folded, row_terms, rows, band, w, y + first * p->output_dims.c);
  }
}

assay_status run_fully_connected(assay_call* call) {
  const fc_params p = assay_fully_connected_prepared(call);
  if (!p.multipliers || call->outputs[0].count == 0) return ASSAY_OK;
  int64_t* folded = assay_scratch(call, (size_t)p.output_dims.c * sizeof(int64_t), sizeof(int64_t));
  if (!folded) return ASSAY_OK;
  const int8_t* w = call->inputs[1].data;
  fill_folded(&p, w, folded);
  if (p.rows == 1 && p.depth >= 64)
    fc_vector(&p, folded, call->inputs[0].data, w, call->outputs[0].data);
  else
    fc_matrix(&p, folded, call->inputs[0].data, w, call->outputs[0].data);
  return ASSAY_OK;
}
