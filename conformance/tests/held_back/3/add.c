/* ADD. */
#include <assay/tfl_add.h>

#include "broadcast.h"
#include "bugs.h"
#include "kernels.h"

enum { chunk = 256, one_half = 1 << 30 };

typedef struct addend {
  const int8_t* data;
  int32_t offset, multiplier, shift;
} addend;

typedef struct addition {
  assay_add_params p;
  broadcast shape;
  addend inputs[2];
} addition;

static int32_t scaled(const addition* op, const addend* input, int32_t value) {
  return rescale((value + input->offset) * (1 << op->p.left_shift), input->multiplier,
                 input->shift);
}

static int8_t finish(const addition* op, int32_t sum) {
  return REQUANTIZE(&op->p, sum, op->p.output_multiplier, op->p.output_shift);
}

static bool has_one_scale(const assay_add_params* p) {
  return p->input1_multiplier == one_half && p->input2_multiplier == one_half &&
         p->output_multiplier == one_half && p->output_shift == 2 - p->left_shift &&
         (BUG(add_same_scale_shifts) || (p->input1_shift == 0 && p->input2_shift == 0));
}

static void same_scale(const addition* op, int8_t* y) {
  const assay_add_params* p = &op->p;
  const idx offset = p->input1_offset + p->input2_offset + p->output_offset;
  for (idx i = 0; i < op->shape.count; ++i)
    y[i] = clamp(op->inputs[0].data[i] + op->inputs[1].data[i] + offset, p->activation_min,
                 p->activation_max);
}

static void scalar_by_table(const addition* op, int which, int8_t* y) {
  addend scalar = op->inputs[which];
  addend tensor = op->inputs[1 - which];
  if (BUG(add_scalar_first_shift)) {
    tensor.shift = op->p.input1_shift;
    scalar.shift = op->p.input2_shift;
  }
  const int32_t constant = scaled(op, &scalar, scalar.data[0]);
  int8_t table[256];
  for (int32_t value = INT8_MIN; value <= INT8_MAX; ++value)
    table[(uint8_t)value] = finish(op, constant + scaled(op, &tensor, value));
  for (idx i = 0; i < op->shape.count; ++i) y[i] = table[(uint8_t)tensor.data[i]];
}

static void repeated_row(const addition* op, int which, int8_t* y) {
  const addend* row = &op->inputs[which];
  const addend* tensor = &op->inputs[1 - which];
  const idx length = op->shape.extents[0];
  for (idx first = 0; first < length; first += chunk) {
    const idx count = least(chunk, length - first);
    const int8_t* source = row->data + (BUG(add_channel_chunk) ? 0 : first);
    int32_t ready[chunk];
    for (idx k = 0; k < count; ++k) ready[k] = scaled(op, row, source[k]);
    for (idx at = first; at < op->shape.count; at += length) {
      for (idx k = 0; k < count; ++k)
        y[at + k] = finish(op, ready[k] + scaled(op, tensor, tensor->data[at + k]));
    }
  }
}

static void repeated_column(const addition* op, int which, int8_t* y) {
  const addend* column = &op->inputs[which];
  const addend* tensor = &op->inputs[1 - which];
  const idx length = op->shape.extents[0];
  int8_t previous = 0;
  int32_t ready = BUG(add_column_memo) ? 0 : scaled(op, column, previous);
  for (idx row = 0; row < op->shape.count / length; ++row) {
    const int8_t value = column->data[row_start(&op->shape, which, row)];
    if (value != previous) ready = scaled(op, column, value);
    previous = value;
    const int8_t* x = tensor->data + row_start(&op->shape, 1 - which, row);
    for (idx k = 0; k < length; ++k) *y++ = finish(op, ready + scaled(op, tensor, x[k]));
  }
}

static void any_shapes(const addition* op, int8_t* y) {
  const broadcast* shape = &op->shape;
  for (idx row = 0; row < shape->count / shape->extents[0]; ++row) {
    const int8_t* a = op->inputs[0].data + row_start(shape, 0, row);
    const int8_t* b = op->inputs[1].data + row_start(shape, 1, row);
    for (idx k = 0; k < shape->extents[0]; ++k)
      *y++ = finish(op, scaled(op, &op->inputs[0], a[k * shape->steps[0][0]]) +
                            scaled(op, &op->inputs[1], b[k * shape->steps[1][0]]));
  }
}

assay_status run_add(assay_call* call) {
  const assay_add_params p = assay_add_prepared(call);
  if (call->outputs[0].count == 0) return ASSAY_OK;
  const addition op = {
      p,
      merge_axes(call),
      {{call->inputs[0].data, p.input1_offset, p.input1_multiplier, p.input1_shift},
       {call->inputs[1].data, p.input2_offset, p.input2_multiplier, p.input2_shift}}};
  const broadcast* shape = &op.shape;
  const int column = column_operand(shape);
  int8_t* y = call->outputs[0].data;
  if (is_flat(shape) && shape->count >= vector_worthwhile && has_one_scale(&p))
    same_scale(&op, y);
  else if (column >= 0 && shape->axes == 1 && shape->count >= table_worthwhile)
    scalar_by_table(&op, column, y);
  else if (column >= 0 && shape->extents[0] >= 8)
    repeated_column(&op, column, y);
  else if (column < 0 && shape->axes == 2 && shape->extents[1] >= 4)
    repeated_row(&op, shape->steps[0][1] == 0 ? 0 : 1, y);
  else
    any_shapes(&op, y);
  return ASSAY_OK;
}
