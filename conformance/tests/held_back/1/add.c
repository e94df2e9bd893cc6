#include "arithmetic.h"
#include "broadcast.h"
#include "bugs.h"
#include "kernels.h"

enum { CHANNEL_TILE = 256 };

static int32_t scale_first(const assay_add_params* p, int8_t a) {
  return (int32_t)rescale((a + p->input1_offset) * (1 << p->left_shift), p->input1_multiplier,
                          p->input1_shift);
}

static int32_t scale_second(const assay_add_params* p, int8_t b) {
  return (int32_t)rescale((b + p->input2_offset) * (1 << p->left_shift), p->input2_multiplier,
                          p->input2_shift);
}

static int8_t finish(const assay_add_params* p, int32_t sum) {
  return clamp8(rescale(sum, p->output_multiplier, p->output_shift) + p->output_offset,
                p->activation_min, p->activation_max);
}

static assay_add_params with_inputs_swapped(const assay_add_params* p, bool keeps_shifts) {
  assay_add_params swapped = *p;
  swapped.input1_offset = p->input2_offset;
  swapped.input2_offset = p->input1_offset;
  swapped.input1_multiplier = p->input2_multiplier;
  swapped.input2_multiplier = p->input1_multiplier;
  if (!keeps_shifts) {
    swapped.input1_shift = p->input2_shift;
    swapped.input2_shift = p->input1_shift;
  }
  return swapped;
}

static void add_flat(const assay_add_params* p, const int8_t* a, const int8_t* b, int8_t* y,
                     size_t count) {
  const bool same_shift = bug(add_equal_scale_ignores_shift) || p->input1_shift == p->input2_shift;
  if (count >= 64 && p->input1_multiplier == p->input2_multiplier && same_shift) {
    /* Equal scales make both ratios exactly one half. */
    const int32_t offset = p->input1_offset + p->input2_offset;
    for (size_t i = 0; i < count; ++i)
      y[i] = finish(p, (a[i] + b[i] + offset) * (1 << (p->left_shift - 1)));
    return;
  }
  const size_t blocks = bug(add_block_count_u16) ? (uint16_t)(count / 4) : count / 4;
  for (size_t block = 0; block < blocks; ++block, a += 4, b += 4, y += 4) {
    for (size_t k = 0; k < 4; ++k) y[k] = finish(p, scale_first(p, a[k]) + scale_second(p, b[k]));
  }
  for (size_t k = 0; k < count % 4; ++k)
    y[k] = finish(p, scale_first(p, a[k]) + scale_second(p, b[k]));
}

/* Adds a vector, which may have one element, to every row. */
static void add_to_rows(const assay_add_params* p, const assay_tensor* matrix,
                        const assay_tensor* vector, int8_t* y) {
  const int8_t* a = matrix->data;
  const int8_t* b = vector->data;
  const size_t channels = vector->count;
  int32_t scaled[CHANNEL_TILE];
  for (size_t tile = 0; tile < channels; tile += CHANNEL_TILE) {
    const size_t lanes = channels - tile < CHANNEL_TILE ? channels - tile : CHANNEL_TILE;
    const int8_t* source = bug(add_channel_tile_not_advanced) ? b : b + tile;
    for (size_t k = 0; k < lanes; ++k) scaled[k] = scale_second(p, source[k]);
    for (size_t i = tile; i < matrix->count; i += channels) {
      for (size_t k = 0; k < lanes; ++k) y[i + k] = finish(p, scale_first(p, a[i + k]) + scaled[k]);
    }
  }
}

static bool is_vector(const assay_tensor* x) { return x->count == extent_from_end(x, 0); }

void add_s8(const assay_add_params* p, const assay_tensor* a, const assay_tensor* b,
            const assay_tensor* y) {
  const int8_t* first = a->data;
  const int8_t* second = b->data;
  int8_t* result = y->data;
  if (a->count == y->count && b->count == y->count) {
    add_flat(p, first, second, result, y->count);
  } else if (y->count >= 16 && a->count == y->count && is_vector(b)) {
    add_to_rows(p, a, b, result);
  } else if (y->count >= 16 && b->count == y->count && is_vector(a)) {
    const assay_add_params swapped =
        with_inputs_swapped(p, bug(add_scalar_first_keeps_shifts) && a->count == 1);
    add_to_rows(&swapped, b, a, result);
  } else {
    for (size_t i = 0; i < y->count; ++i)
      result[i] = finish(p, scale_first(p, first[broadcast_source(a, y, i)]) +
                                scale_second(p, second[broadcast_source(b, y, i)]));
  }
}
