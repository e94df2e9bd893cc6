#include "arithmetic.h"
#include "broadcast.h"
#include "bugs.h"
#include "kernels.h"

enum { LEAST_CHANNELS = 8, LEAST_FOR_TABLE = 1024 };

static int32_t product(const assay_mul_params* p, int32_t a, int32_t b) {
  return (a + p->input1_offset) * (b + p->input2_offset);
}

static int8_t finish(const assay_mul_params* p, int32_t value) {
  return clamp8(rescale(value, p->output_multiplier, p->output_shift) + p->output_offset,
                p->activation_min, p->activation_max);
}

static void mul_flat(const assay_mul_params* p, const int8_t* a, const int8_t* b, int8_t* y,
                     size_t count) {
  const size_t blocked = count >= 32 ? count / 16 * 16 : 0;
  for (size_t i = 0; i < blocked; ++i) {
    const int32_t value = product(p, a[i], b[i]);
    y[i] = finish(p, bug(mul_product_i16) ? (int16_t)value : value);
  }
  for (size_t i = blocked; i < count; ++i) y[i] = finish(p, product(p, a[i], b[i]));
}

static void mul_by_scalar(assay_mul_params p, const int8_t* a, int8_t b, int8_t* y, size_t count) {
  if (bug(mul_scalar_table_unclamped)) {
    p.activation_min = INT8_MIN;
    p.activation_max = INT8_MAX;
  }
  int8_t table[256];
  for (int32_t k = 0; k < 256; ++k) table[k] = finish(&p, product(&p, k - 128, b));
  for (size_t i = 0; i < count; ++i) y[i] = table[a[i] + 128];
}

static void mul_by_gate(const assay_mul_params* p, const int8_t* a, const int8_t* gate,
                        const assay_tensor* y) {
  const int32_t channels = y->shape[3];
  int8_t* result = y->data;
  for (int32_t n = 0; n < y->shape[0]; ++n) {
    for (int32_t pixel = 0; pixel < y->shape[1] * y->shape[2]; ++pixel) {
      for (int32_t c = 0; c < channels; ++c) *result++ = finish(p, product(p, *a++, gate[c]));
    }
    if (!bug(mul_gate_ignores_batch)) gate += channels;
  }
}

/* Multiplies a tensor of the output's shape by a smaller one. False if no kernel suits. */
static bool mul_by_smaller(const assay_mul_params* p, const int8_t* a, const assay_tensor* b,
                           const assay_tensor* y, bool is_swapped) {
  const int8_t* small = b->data;
  int8_t* result = y->data;
  const size_t channels = extent_from_end(y, 0);
  assay_mul_params ordered = *p;
  if (is_swapped) {
    ordered.input1_offset = p->input2_offset;
    ordered.input2_offset = p->input1_offset;
  }
  if (b->count == 1) {
    if (y->count >= LEAST_FOR_TABLE) mul_by_scalar(ordered, a, small[0], result, y->count);
    return y->count >= LEAST_FOR_TABLE;
  }
  if (channels < LEAST_CHANNELS) return false;
  if (y->rank == 4 && b->rank == 4 && b->shape[0] == y->shape[0] && b->shape[1] == 1 &&
      b->shape[2] == 1 && b->shape[3] == y->shape[3]) {
    mul_by_gate(&ordered, a, small, y);
    return true;
  }
  if (extent_from_end(b, 0) != 1 || b->count * channels != y->count) return false;
  const assay_mul_params* q = bug(mul_mask_first_keeps_offsets) ? p : &ordered;
  for (size_t i = 0; i < y->count; ++i)
    result[i] = finish(q, product(q, a[i], small[i / channels]));
  return true;
}

void mul_s8(const assay_mul_params* p, const assay_tensor* a, const assay_tensor* b,
            const assay_tensor* y) {
  const int8_t* first = a->data;
  const int8_t* second = b->data;
  int8_t* result = y->data;
  if (a->count == y->count && b->count == y->count) {
    mul_flat(p, first, second, result, y->count);
    return;
  }
  if (a->count == y->count && mul_by_smaller(p, first, b, y, false)) return;
  if (b->count == y->count && mul_by_smaller(p, second, a, y, true)) return;
  for (size_t i = 0; i < y->count; ++i)
    result[i] =
        finish(p, product(p, first[broadcast_source(a, y, i)], second[broadcast_source(b, y, i)]));
}
