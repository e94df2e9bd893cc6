/* MUL. */
#include <assay/tfl_mul.h>
#include <string.h>

#include "broadcast.h"
#include "bugs.h"
#include "kernels.h"

typedef struct product {
  assay_mul_params p;
  broadcast shape;
  const int8_t* data[2];
  int32_t offsets[2];
} product;

static int8_t finish(const product* op, int32_t value) {
  return REQUANTIZE(&op->p, value, op->p.output_multiplier, op->p.output_shift);
}

static void multiply_row(const product* op, const int8_t* a, const int8_t* b, idx count,
                         int8_t* y) {
  for (idx k = 0; k < count; ++k)
    y[k] = finish(op, (a[k] + op->offsets[0]) * (b[k] + op->offsets[1]));
}

/* The greatest magnitude of an element with this offset. */
static idx reach(idx offset) {
  return BUG(mul_int16_guard) ? INT8_MAX + offset
                              : greatest(INT8_MAX + offset, -(INT8_MIN + offset));
}

static void narrow_products(const product* op, int8_t* y) {
  const int8_t* a = op->data[0];
  const int8_t* b = op->data[1];
  const idx blocked = op->shape.count & ~(idx)7;
  for (idx k = 0; k < blocked; ++k)
    y[k] = finish(op, (int16_t)((a[k] + op->offsets[0]) * (b[k] + op->offsets[1])));
  multiply_row(op, a + blocked, b + blocked, op->shape.count - blocked, y + blocked);
}

static void scalar_by_table(const product* op, int which, int8_t* y) {
  static int8_t table[256];
  static int32_t table_key[8];
  const assay_mul_params* p = &op->p;
  const int32_t scalar = op->data[which][0] + op->offsets[which];
  const int32_t offset = op->offsets[1 - which];
  const int32_t key[8] = {true,
                          scalar,
                          offset,
                          p->output_offset,
                          p->output_multiplier,
                          p->output_shift,
                          p->activation_min,
                          p->activation_max};
  if (memcmp(key, table_key, (BUG(mul_table_cache_activation) ? 6 : 8) * sizeof *key) != 0) {
    for (int32_t value = INT8_MIN; value <= INT8_MAX; ++value)
      table[(uint8_t)value] = finish(op, scalar * (value + offset));
    memcpy(table_key, key, sizeof key);
  }
  for (idx i = 0; i < op->shape.count; ++i) y[i] = table[(uint8_t)op->data[1 - which][i]];
}

static void repeated_column(const product* op, int which, int8_t* y) {
  const idx length = op->shape.extents[0];
  idx rows = op->shape.count / length;
  if (BUG(mul_row_count_uint16)) rows = (uint16_t)rows;
  for (idx row = 0; row < rows; ++row) {
    const int32_t factor = op->data[which][row_start(&op->shape, which, row)] + op->offsets[which];
    const int8_t* x = op->data[1 - which] + row_start(&op->shape, 1 - which, row);
    for (idx k = 0; k < length; ++k) *y++ = finish(op, factor * (x[k] + op->offsets[1 - which]));
  }
}

/* Squeeze and excite: one row of gates for each image. */
static void gated(const product* op, int8_t* y) {
  const broadcast* shape = &op->shape;
  const idx length = shape->extents[0];
  const bool gate_is_first = shape->steps[0][1] == 0;
  const int8_t* gate = op->data[gate_is_first ? 0 : 1];
  const int8_t* x = op->data[gate_is_first ? 1 : 0];
  for (idx image = 0; image < shape->extents[2]; ++image) {
    for (idx pixel = 0; pixel < shape->extents[1]; ++pixel, x += length, y += length)
      multiply_row(op, gate_is_first ? gate : x, gate_is_first ? x : gate, length, y);
    if (!gate_is_first || !BUG(mul_gate_first_batch)) gate += length;
  }
}

static void any_rows(const product* op, int8_t* y) {
  const idx length = op->shape.extents[0];
  for (idx row = 0; row < op->shape.count / length; ++row)
    multiply_row(op, op->data[0] + row_start(&op->shape, 0, row),
                 op->data[1] + row_start(&op->shape, 1, row), length, y + row * length);
}

assay_status run_mul(assay_call* call) {
  const assay_mul_params p = assay_mul_prepared(call);
  if (call->outputs[0].count == 0) return ASSAY_OK;
  const product op = {p,
                      merge_axes(call),
                      {call->inputs[0].data, call->inputs[1].data},
                      {p.input1_offset, p.input2_offset}};
  const broadcast* shape = &op.shape;
  const int column = column_operand(shape);
  int8_t* y = call->outputs[0].data;
  if (is_flat(shape) && shape->count >= vector_worthwhile &&
      reach(p.input1_offset) * reach(p.input2_offset) <= INT16_MAX)
    narrow_products(&op, y);
  else if (column >= 0 && shape->axes == 1 && shape->count >= table_worthwhile)
    scalar_by_table(&op, column, y);
  else if (column >= 0)
    repeated_column(&op, column, y);
  else if (shape->axes == 3 && shape->steps[0][2] && shape->steps[1][2])
    gated(&op, y);
  else
    any_rows(&op, y);
  return ASSAY_OK;
}
