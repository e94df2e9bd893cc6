/* The elementwise product. */
#include <assay/tfl_mul.h>

#include "arithmetic.h"
#include "broadcast.h"
#include "bugs.h"
#include "kernels.h"

static int8_t mul_output(const assay_mul_params* p, int32_t product) {
  return ACTIVATE(p, rescale(product, p->output_multiplier, p->output_shift));
}

static int32_t product_of(const assay_mul_params* p, int32_t a, int32_t b) {
  return (a + p->input1_offset) * (b + p->input2_offset);
}

static void mul_flat(const assay_mul_params* p, const int8_t* a, const int8_t* b, int8_t* y,
                     ptrdiff_t count) {
  const bool fits_16_bits =
      p->input1_offset == 0 || p->input2_offset == 0 ||
      (BUG(mul_narrow_product_equal_offsets) && p->input1_offset == p->input2_offset);
  const bool is_narrow = fits_16_bits && count >= 256;
  const ptrdiff_t blocks = BUG(mul_block_count_u16) ? (uint16_t)(count / 8) : count / 8;
  for (ptrdiff_t block = 0; block < blocks; ++block, a += 8, b += 8, y += 8) {
    for (int lane = 0; lane < 8; ++lane) {
      const int32_t product = product_of(p, a[lane], b[lane]);
      y[lane] = mul_output(p, is_narrow ? (int16_t)product : product);
    }
  }
  for (ptrdiff_t i = 0; i < count % 8; ++i) y[i] = mul_output(p, product_of(p, a[i], b[i]));
}

static bool is_channel_gate(const broadcast* shape) {
  return shape->rank == 3 && shape->repeats[0] == repeats_neither &&
         shape->repeats[1] == repeats_b && shape->repeats[2] == repeats_neither &&
         shape->extents[0] % 8 == 0;
}

/* [N, P, C] times [N, 1, C], as in squeeze and excitation. */
static void mul_channel_gate(const assay_mul_params* p, const broadcast* shape, const int8_t* a,
                             const int8_t* gates, int8_t* y) {
  const ptrdiff_t channels = shape->extents[0];
  for (ptrdiff_t n = 0; n < shape->extents[2]; ++n) {
    for (ptrdiff_t pixel = 0; pixel < shape->extents[1]; ++pixel) {
      for (ptrdiff_t c = 0; c < channels; ++c) *y++ = mul_output(p, product_of(p, *a++, gates[c]));
    }
    if (!BUG(mul_gate_first_image)) gates += channels;
  }
}

/* [P, C] times [P, 1], in either order. */
static void mul_pixel_gate(const assay_mul_params* p, const broadcast* shape, const int8_t* a,
                           const int8_t* b, int8_t* y) {
  const bool is_swapped = shape->repeats[0] == repeats_a;
  const bool swaps_offsets = is_swapped && !BUG(mul_pixel_gate_first_offsets);
  const int8_t* x = is_swapped ? b : a;
  const int8_t* gates = is_swapped ? a : b;
  const int32_t x_offset = swaps_offsets ? p->input2_offset : p->input1_offset;
  const int32_t gate_offset = swaps_offsets ? p->input1_offset : p->input2_offset;
  for (ptrdiff_t pixel = 0; pixel < shape->extents[1]; ++pixel) {
    const int32_t gate = gates[pixel] + gate_offset;
    for (ptrdiff_t c = 0; c < shape->extents[0]; ++c)
      *y++ = mul_output(p, (*x++ + x_offset) * gate);
  }
}

static void mul_general(const assay_mul_params* p, const broadcast* shape, const int8_t* a,
                        const int8_t* b, int8_t* y, ptrdiff_t rows) {
  const ptrdiff_t a_step = shape->repeats[0] != repeats_a;
  const ptrdiff_t b_step = shape->repeats[0] != repeats_b;
  for (ptrdiff_t row = 0; row < rows; ++row) {
    const int8_t* a_row = a + row_start(shape, row, repeats_a);
    const int8_t* b_row = b + row_start(shape, row, repeats_b);
    for (ptrdiff_t i = 0; i < shape->extents[0]; ++i)
      *y++ = mul_output(p, product_of(p, a_row[i * a_step], b_row[i * b_step]));
  }
}

assay_status run_mul(assay_call* call) {
  const assay_mul_params p = assay_mul_prepared(call);
  if (call->outputs[0].count == 0) return ASSAY_OK;
  if (call->outputs[0].rank > most_axes) return assay_decline(call, "too many axes");
  const int8_t* a = call->inputs[0].data;
  const int8_t* b = call->inputs[1].data;
  int8_t* y = call->outputs[0].data;
  const broadcast shape = merge_axes(call, false);
  const ptrdiff_t length = shape.extents[0];
  if (shape.rank == 1 && shape.repeats[0] == repeats_neither)
    mul_flat(&p, a, b, y, length);
  else if (is_channel_gate(&shape))
    mul_channel_gate(&p, &shape, a, b, y);
  else if (shape.rank == 2 && shape.repeats[1] == repeats_neither && length >= 8)
    mul_pixel_gate(&p, &shape, a, b, y);
  else
    mul_general(&p, &shape, a, b, y, (ptrdiff_t)call->outputs[0].count / length);
  return ASSAY_OK;
}
