/* FULLY_CONNECTED. What does not depend on the input is folded into one sum a channel. */
#include <assay/tfl_fully_connected.h>

#include "arithmetic.h"
#include "bugs.h"
#include "kernels.h"

enum {
  block = 16,
  output_tile = 256,
  sparse_depth = 256,
  cached_channels = 1024,
  worth_caching = 1024
};

typedef assay_fully_connected_params params;

/* The sum of each channel's weights, or NULL if they are not cached. */
static const uint32_t* cached_weight_sums(const int8_t* w, idx channels, idx depth) {
  static struct {
    uint64_t weights;
    idx channels, depth;
    uint32_t sums[cached_channels];
  } cache;
  if (channels > cached_channels || channels * depth < worth_caching) return NULL;
  const uint64_t weights = fingerprint(w, BUG(fc_sums_fingerprint) ? 64 : channels * depth);
  if (cache.weights != weights || cache.channels != channels || cache.depth != depth) {
    for (idx c = 0; c < channels; ++c) cache.sums[c] = sum_of(w + c * depth, depth);
    cache.weights = weights;
    cache.channels = channels;
    cache.depth = depth;
  }
  return cache.sums;
}

static void fold_constants(const params* p, const int8_t* w, uint32_t* sums) {
  const uint32_t* cached = cached_weight_sums(w, p->output_dims.c, p->depth);
  const uint32_t cross_term = (uint32_t)p->depth * (uint32_t)(p->input_offset * p->filter_offset);
  for (idx c = 0; c < p->output_dims.c; ++c) {
    sums[c] = (cached ? cached[c] : sum_of(w + c * p->depth, p->depth)) * (uint32_t)p->input_offset;
    if (p->bias) sums[c] += (uint32_t)p->bias[c];
    if (p->bias || !BUG(fc_cross_term_without_bias)) sums[c] += cross_term;
  }
}

static bool is_filled_with(const int8_t* x, int32_t value) {
  for (idx i = 0; i < block; ++i) {
    if (x[i] != value) return false;
  }
  return true;
}

/* Blocks of the input that add nothing are skipped. */
static void single_row(const params* p, uint32_t* sums, const int8_t* x, const int8_t* w,
                       int8_t* y) {
  const idx depth = BUG(fc_depth_uint16) ? (uint16_t)p->depth : p->depth;
  const int32_t zero = BUG(fc_sparse_skip) ? -p->input_offset : 0;
  for (idx at = 0; at < depth; at += block) {
    const idx count = least(block, depth - at);
    if (depth >= sparse_depth && count == block && is_filled_with(x + at, zero)) continue;
    for (idx c = 0; c < p->output_dims.c; ++c) sums[c] += dot(x + at, w + c * p->depth + at, count);
  }
  const uint32_t row_term = sum_of(x, depth) * (uint32_t)p->filter_offset;
  for (idx c = 0; c < p->output_dims.c; ++c)
    y[c] = REQUANTIZE(p, sums[c] + row_term, p->multipliers[c], p->shifts[c]);
}

static void four_rows(const params* p, const uint32_t* sums, const int8_t* x, const int8_t* w,
                      int8_t* y) {
  const idx depth = p->depth;
  const idx summed = BUG(fc_row_sum_tail) && depth > block ? depth - depth % block : depth;
  uint32_t row_terms[4];
  for (idx row = 0; row < 4; ++row)
    row_terms[row] = sum_of(x + row * depth, summed) * (uint32_t)p->filter_offset;
  for (idx tile = 0; tile < p->output_dims.c; tile += output_tile) {
    const idx width = least(output_tile, p->output_dims.c - tile);
    const idx pitch = BUG(fc_tile_output_pitch) && width < output_tile ? width : p->output_dims.c;
    for (idx c = tile; c < tile + width; ++c) {
      for (idx row = 0; row < 4; ++row) {
        const uint32_t sum = sums[c] + row_terms[row] + dot(x + row * depth, w + c * depth, depth);
        y[row * pitch + c] = REQUANTIZE(p, sum, p->multipliers[c], p->shifts[c]);
      }
    }
  }
}

static void many_rows(const params* p, const uint32_t* sums, const int8_t* x, const int8_t* w,
                      int8_t* y) {
  const idx depth = p->depth;
  idx row = 0;
  for (; row + 4 <= p->rows; row += 4)
    four_rows(p, sums, x + row * depth, w, y + row * p->output_dims.c);
  const idx shift_step = BUG(fc_leftover_rows_shift) && row > 0 ? 0 : 1;
  for (; row < p->rows; ++row) {
    const uint32_t row_term = sum_of(x + row * depth, depth) * (uint32_t)p->filter_offset;
    for (idx c = 0; c < p->output_dims.c; ++c) {
      const uint32_t sum = sums[c] + row_term + dot(x + row * depth, w + c * depth, depth);
      y[row * p->output_dims.c + c] =
          REQUANTIZE(p, sum, p->multipliers[c], p->shifts[c * shift_step]);
    }
  }
}

assay_status run_fully_connected(assay_call* call) {
  const params p = assay_fully_connected_prepared(call);
  if (!p.multipliers || call->outputs[0].count == 0) return ASSAY_OK;
  uint32_t* sums = assay_scratch(call, (size_t)p.output_dims.c * sizeof *sums, sizeof *sums);
  if (!sums) return ASSAY_OK;
  const int8_t* w = call->inputs[1].data;
  fold_constants(&p, w, sums);
  if (p.rows == 1)
    single_row(&p, sums, call->inputs[0].data, w, call->outputs[0].data);
  else
    many_rows(&p, sums, call->inputs[0].data, w, call->outputs[0].data);
  return ASSAY_OK;
}
