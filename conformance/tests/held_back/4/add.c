/* The elementwise sum. */
#include <assay/tfl_add.h>

#include "arithmetic.h"
#include "broadcast.h"
#include "bugs.h"
#include "kernels.h"

enum { chunk_length = 256 };

static int32_t scale_a(const assay_add_params* p, int32_t a) {
  return rescale((int64_t)(a + p->input1_offset) * (1 << p->left_shift), p->input1_multiplier,
                 p->input1_shift);
}

static int32_t scale_b(const assay_add_params* p, int32_t b) {
  return rescale((int64_t)(b + p->input2_offset) * (1 << p->left_shift), p->input2_multiplier,
                 p->input2_shift);
}

static int8_t add_output(const assay_add_params* p, int32_t sum) {
  return ACTIVATE(p, rescale(sum, p->output_multiplier, p->output_shift));
}

static assay_add_params swapped(const assay_add_params* p) {
  assay_add_params q = *p;
  q.input1_offset = p->input2_offset;
  q.input2_offset = p->input1_offset;
  q.input1_multiplier = p->input2_multiplier;
  q.input2_multiplier = p->input1_multiplier;
  if (BUG(add_scalar_first_keeps_shifts)) return q;
  q.input1_shift = p->input2_shift;
  q.input2_shift = p->input1_shift;
  return q;
}

static void add_scalar(const assay_add_params* p, const int8_t* a, int8_t b, int8_t* y,
                       ptrdiff_t count) {
  const int32_t scaled = scale_b(p, b);
  for (ptrdiff_t i = 0; i < count; ++i) y[i] = add_output(p, scale_a(p, a[i]) + scaled);
}

static bool has_equal_scales(const assay_add_params* p) {
  return p->input1_multiplier == 1 << 30 && p->input2_multiplier == 1 << 30 &&
         (BUG(add_equal_scales_by_multiplier) || (p->input1_shift == 0 && p->input2_shift == 0));
}

/* Both inputs are scaled by exactly a half. */
static void add_equal_scales(const assay_add_params* p, const int8_t* a, const int8_t* b, int8_t* y,
                             ptrdiff_t count) {
  const int32_t offset = p->input1_offset + p->input2_offset;
  for (ptrdiff_t i = 0; i < count; ++i)
    y[i] = add_output(p, (a[i] + b[i] + offset) * (1 << (p->left_shift - 1)));
}

static void add_vector(const assay_add_params* p, const int8_t* a, const int8_t* b, int8_t* y,
                       ptrdiff_t rows, ptrdiff_t length) {
  int32_t scaled[chunk_length];
  for (ptrdiff_t first = 0; first < length; first += chunk_length) {
    const ptrdiff_t count = lesser(chunk_length, length - first);
    const int8_t* chunk = BUG(add_channel_vector_later_chunks) ? b : b + first;
    for (ptrdiff_t i = 0; i < count; ++i) scaled[i] = scale_b(p, chunk[i]);
    for (ptrdiff_t at = first; at < rows * length; at += length) {
      for (ptrdiff_t i = 0; i < count; ++i)
        y[at + i] = add_output(p, scale_a(p, a[at + i]) + scaled[i]);
    }
  }
}

static void add_general(const assay_add_params* p, const broadcast* shape, const int8_t* a,
                        const int8_t* b, int8_t* y, ptrdiff_t rows) {
  const ptrdiff_t a_step = shape->repeats[0] != repeats_a;
  const ptrdiff_t b_step = shape->repeats[0] != repeats_b;
  for (ptrdiff_t row = 0; row < rows; ++row) {
    const int8_t* a_row = a + row_start(shape, row, repeats_a);
    const int8_t* b_row = b + row_start(shape, row, repeats_b);
    for (ptrdiff_t i = 0; i < shape->extents[0]; ++i)
      *y++ = add_output(p, scale_a(p, a_row[i * a_step]) + scale_b(p, b_row[i * b_step]));
  }
}

assay_status run_add(assay_call* call) {
  const assay_add_params p = assay_add_prepared(call);
  if (call->outputs[0].count == 0) return ASSAY_OK;
  if (call->outputs[0].rank > most_axes) return assay_decline(call, "too many axes");
  const int8_t* a = call->inputs[0].data;
  const int8_t* b = call->inputs[1].data;
  int8_t* y = call->outputs[0].data;
  const broadcast shape = merge_axes(call, BUG(add_merges_opposite_broadcasts));
  const ptrdiff_t length = shape.extents[0];
  const ptrdiff_t rows = (ptrdiff_t)call->outputs[0].count / length;
  const bool is_dense = shape.repeats[0] == repeats_neither;
  if (call->inputs[1].count == 1) {
    add_scalar(&p, a, *b, y, length);
  } else if (call->inputs[0].count == 1 && length >= 16) {
    const assay_add_params q = swapped(&p);
    add_scalar(&q, b, *a, y, length);
  } else if (shape.rank == 1 && is_dense && length >= 64 && has_equal_scales(&p)) {
    add_equal_scales(&p, a, b, y, length);
  } else if (shape.rank == 2 && is_dense && shape.repeats[1] == repeats_b && rows >= 4) {
    add_vector(&p, a, b, y, rows, length);
  } else {
    add_general(&p, &shape, a, b, y, rows);
  }
  return ASSAY_OK;
}
