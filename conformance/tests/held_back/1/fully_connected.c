#include "arithmetic.h"
#include "bugs.h"
#include "folded_bias.h"
#include "kernels.h"

enum { ROW_BLOCK = 4, OUTPUT_TILE = 64 };

typedef struct dense_layer {
  const assay_fully_connected_params* p;
  const int8_t* weights;
  const uint32_t* sums;
} dense_layer;

static int8_t finish(const assay_fully_connected_params* p, uint32_t sum, int32_t multiplier,
                     int32_t shift) {
  return clamp8(rescale((int32_t)sum, multiplier, shift) + p->output_offset, p->activation_min,
                p->activation_max);
}

/* What the weights' zero point adds to every output of a row. */
static uint32_t filter_offset_term(const assay_fully_connected_params* p, const int8_t* x) {
  if (p->filter_offset == 0) return 0;
  const bool skips_tail = bug(fc_filter_offset_skips_tail) && p->depth > 16;
  const int32_t length = skips_tail ? p->depth / 16 * 16 : p->depth;
  int32_t total = 0;
  for (int32_t i = 0; i < length; ++i) total += x[i];
  return (uint32_t)total * (uint32_t)p->filter_offset;
}

static void vector_by_matrix(const dense_layer* l, const int8_t* x, int8_t* y) {
  const assay_fully_connected_params* p = l->p;
  const int32_t depth = bug(fc_depth_u16) ? (uint16_t)p->depth : p->depth;
  const uint32_t term = filter_offset_term(p, x);
  for (int32_t tile = 0; tile < p->output_dims.c; tile += OUTPUT_TILE) {
    const int32_t* multipliers = p->multipliers + (bug(fc_per_channel_tile_restart) ? 0 : tile);
    for (int32_t k = 0; k < min32(OUTPUT_TILE, p->output_dims.c - tile); ++k) {
      const int32_t c = tile + k;
      const uint32_t sum = l->sums[c] + term + dot(x, l->weights + at(c, depth, 0), depth);
      y[c] = finish(p, sum, multipliers[k], p->shifts[c]);
    }
  }
}

static void rows_by_matrix(const dense_layer* l, const int8_t* x, int32_t rows, int8_t* y) {
  const assay_fully_connected_params* p = l->p;
  const bool is_relu =
      bug(fc_relu_shortcut) ? p->activation_min > INT8_MIN : p->activation_min == p->output_offset;
  uint32_t terms[ROW_BLOCK];
  for (int32_t r = 0; r < rows; ++r) terms[r] = filter_offset_term(p, x + at(r, p->depth, 0));
  for (int32_t c = 0; c < p->output_dims.c; ++c) {
    const int8_t* w = l->weights + at(c, p->depth, 0);
    for (int32_t r = 0; r < rows; ++r) {
      const uint32_t sum = l->sums[c] + terms[r] + dot(x + at(r, p->depth, 0), w, p->depth);
      int8_t* result = y + at(r, p->output_dims.c, c);
      if (rows == ROW_BLOCK && is_relu && (int32_t)sum < 0)
        *result = (int8_t)p->activation_min;
      else
        *result = finish(p, sum, p->multipliers[c], p->shifts[c]);
    }
  }
}

void fully_connected_s8(const assay_fully_connected_params* p, const int8_t* x, const int8_t* w,
                        int8_t* y, uint32_t* sums) {
  const int32_t outputs = p->output_dims.c;
  const fold_request fold = {
      FOLD_FOR_FULLY_CONNECTED, w, p->bias, outputs, p->depth, p->input_offset, p->filter_offset};
  fold_bias(&fold, sums);
  const dense_layer layer = {p, w, sums};
  if (p->rows == 1) {
    vector_by_matrix(&layer, x, y);
    return;
  }
  int32_t row = 0;
  for (; row + ROW_BLOCK <= p->rows; row += ROW_BLOCK)
    rows_by_matrix(&layer, x + at(row, p->depth, 0), ROW_BLOCK, y + at(row, outputs, 0));
  x += at(row, p->depth, 0);
  if (row + 2 <= p->rows) {
    rows_by_matrix(&layer, x, 2, y + at(row, outputs, 0));
    if (!bug(fc_third_leftover_row) || row == 0) x += at(2, p->depth, 0);
    row += 2;
  }
  if (row < p->rows) rows_by_matrix(&layer, x, 1, y + at(row, outputs, 0));
}
