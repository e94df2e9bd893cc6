/* Fully connected layers. The bias and the input offset are folded into a sum for each output. */
#include <string.h>

#include "bugs.h"
#include "kernels.h"
#include "quant.h"

enum { BLOCK_ROWS = 4, TILE = 256, MIN_CACHED_WEIGHTS = 1024, MAX_CACHED_OUTPUTS = 1024 };

typedef assay_fully_connected_params params;

static void compute_sums(const params* p, const int8_t* w, uint32_t* sums) {
  const bool has_cross_term = p->bias || !BUG(fc_no_bias_drops_cross_term);
  const uint32_t cross_term = has_cross_term ? (uint32_t)p->filter_offset * (uint32_t)p->depth : 0;
  for (int32_t c = 0; c < p->output_dims.c; ++c) {
    const uint32_t weights = sum_of(w + at(c, p->depth), p->depth) + cross_term;
    sums[c] = bias_of(p->bias, c) + weights * (uint32_t)p->input_offset;
  }
}

static void load_sums(const params* p, const int8_t* w, uint32_t* sums) {
  static uint64_t cached_key;
  static uint32_t cached_sums[MAX_CACHED_OUTPUTS];
  const int32_t outputs = p->output_dims.c;
  const size_t weights = (size_t)at(outputs, p->depth);
  const size_t bytes = (size_t)outputs * sizeof *sums;
  if (weights < MIN_CACHED_WEIGHTS || outputs > MAX_CACHED_OUTPUTS) {
    compute_sums(p, w, sums);
    return;
  }
  const uint64_t parts[] = {
      fingerprint(w, weights), bytes, (uint64_t)p->input_offset, (uint64_t)p->filter_offset,
      p->bias && !BUG(fc_cache_ignores_bias) ? fingerprint(p->bias, bytes) : 0};
  const uint64_t key = fingerprint(parts, sizeof parts);
  if (key != cached_key) compute_sums(p, w, cached_sums);
  cached_key = key;
  memcpy(sums, cached_sums, bytes);
}

static int8_t finish(const params* p, uint32_t sum, int32_t c) {
  return requantize(sum, p->multipliers[c], p->shifts[c], p->output_offset, p->activation_min,
                    p->activation_max);
}

/* Steps of 64, then of 16, then single elements. */
static uint32_t dot_unrolled(const int8_t* x, const int8_t* w, int32_t depth) {
  const int32_t length = BUG(fc_vector_depth_16_bits) ? (uint16_t)depth : depth;
  int32_t done = length / 64 * 64;
  uint32_t sum = dot(x, w, done);
  const bool steps_once = done > 0 && BUG(fc_vector_tail_steps_once);
  for (int32_t step = 0; length - done >= 16; ++step, done += 16) {
    if (step == 0 || !steps_once) sum += dot(x + done, w + done, 16);
  }
  return sum + dot(x + done, w + done, length - done);
}

static void matrix_vector(const params* p, const int8_t* x, const int8_t* w, const uint32_t* sums,
                          int8_t* y) {
  const uint32_t input_term = sum_of(x, p->depth) * (uint32_t)p->filter_offset;
  const int32_t blocked = p->depth >= 16 ? p->output_dims.c / 4 * 4 : 0;
  for (int32_t c = 0; c < p->output_dims.c; ++c) {
    const uint32_t sum = sums[c] + input_term + dot_unrolled(x, w + at(c, p->depth), p->depth);
    if (c < blocked && p->shifts[c] > 0 && BUG(fc_vector_left_shift_after_multiply)) {
      const int64_t high = rescale((int32_t)sum, p->multipliers[c], 0);
      y[c] = clamp8(high * ((int64_t)1 << p->shifts[c]) + p->output_offset, p->activation_min,
                    p->activation_max);
    } else {
      y[c] = finish(p, sum, c);
    }
  }
}

/* Blocks of four rows, against a tile of outputs whose weights stay in the data cache. */
static void matrix_tile(const params* p, const int8_t* x, const int8_t* w, const uint32_t* sums,
                        int32_t first, int8_t* y) {
  const int32_t count = min32(TILE, p->output_dims.c - first);
  const int32_t first_scale = BUG(fc_tile_reuses_first_scales) ? 0 : first;
  uint32_t input_terms[BLOCK_ROWS] = {0};
  for (int32_t top = 0; top < p->rows; top += BLOCK_ROWS) {
    const int32_t rows = min32(BLOCK_ROWS, p->rows - top);
    const bool is_stale = top > 0 && rows < BLOCK_ROWS && BUG(fc_leftover_rows_stale_input_sums);
    for (int32_t r = 0; r < rows; ++r) {
      const int8_t* row = x + at(top + r, p->depth);
      if (!is_stale) input_terms[r] = sum_of(row, p->depth) * (uint32_t)p->filter_offset;
      for (int32_t k = 0; k < count; ++k) {
        const int32_t c = first + k;
        const uint32_t sum = sums[c] + input_terms[r] + dot(row, w + at(c, p->depth), p->depth);
        y[at(top + r, p->output_dims.c) + c] = finish(p, sum, first_scale + k);
      }
    }
  }
}

void fully_connected_s8(const params* p, const int8_t* x, const int8_t* w, int8_t* y,
                        uint32_t* sums) {
  load_sums(p, w, sums);
  if (p->rows == 1) {
    matrix_vector(p, x, w, sums, y);
    return;
  }
  for (int32_t first = 0; first < p->output_dims.c; first += TILE)
    matrix_tile(p, x, w, sums, first, y);
}
