/* PAD. */
#include <assay/tfl_pad.h>
#include <string.h>

#include "arithmetic.h"
#include "bugs.h"
#include "kernels.h"

static int8_t* fill_by_words(int8_t* y, int32_t value, idx count) {
  const uint32_t word = (BUG(pad_word_fill_sign) ? (uint32_t)value : (uint8_t)value) * 0x01010101U;
  const idx blocked = count & ~(idx)15;
  for (idx i = 0; i < blocked; i += 4) memcpy(y + i, &word, sizeof word);
  memset(y + blocked, value, (size_t)(count - blocked));
  return y + count;
}

static void last_axis_only(const assay_pad_params* p, const assay_tensor* input, int8_t* y) {
  const size_t last = input->rank - 1;
  const idx length = input->shape[last];
  const int8_t* x = input->data;
  for (idx at = 0; at < (idx)input->count; at += length) {
    y = fill_by_words(y, p->output_offset, -p->starts[last]);
    memcpy(y, x + at, (size_t)length);
    y = fill_by_words(y + length, p->output_offset, p->lengths[last] + p->starts[last] - length);
  }
}

/* This and the next copy rows into an output that is already filled. */
static void spatial(const assay_pad_params* p, const assay_tensor* input, int8_t* y) {
  const int32_t* shape = input->shape;
  const idx length = (idx)shape[2] * shape[3];
  const idx top = -p->starts[1];
  const idx gap = BUG(pad_gap_between_images) ? 2 * top : p->lengths[1] - shape[1];
  const int8_t* x = input->data;
  idx row = top;
  for (idx image = 0; image < shape[0]; ++image, row += gap) {
    for (idx i = 0; i < shape[1]; ++i, ++row, x += length)
      memcpy(y + (row * p->lengths[2] - p->starts[2]) * shape[3], x, (size_t)length);
  }
}

static void any_axes(const assay_pad_params* p, const assay_tensor* input, int8_t* y) {
  const idx length = input->rank ? input->shape[input->rank - 1] : 1;
  for (idx from = 0; from < (idx)input->count; from += length) {
    idx to = 0;
    idx pitch = 1;
    idx rest = from;
    for (size_t axis = input->rank; axis-- > 0; pitch *= p->lengths[axis]) {
      to += (rest % input->shape[axis] - p->starts[axis]) * pitch;
      rest /= input->shape[axis];
    }
    memcpy(y + to, (const int8_t*)input->data + from, (size_t)length);
  }
}

assay_status run_pad(assay_call* call) {
  const assay_pad_params p = assay_pad_prepared(call);
  const assay_tensor* input = &call->inputs[0];
  int8_t* y = call->outputs[0].data;
  if (call->outputs[0].count == 0) return ASSAY_OK;
  unsigned padded_axes = 0;
  for (size_t axis = 0; axis < input->rank; ++axis) {
    if (p.lengths[axis] != input->shape[axis]) padded_axes |= 1U << axis;
  }
  if (input->count > 0 && input->rank >= 2 && padded_axes == 1U << (input->rank - 1)) {
    last_axis_only(&p, input, y);
    return ASSAY_OK;
  }
  memset(y, p.output_offset, call->outputs[0].count);
  const unsigned batch_and_channels = 1U | 1U << 3;
  if (input->count > 0 && input->rank == 4 && !(padded_axes & batch_and_channels))
    spatial(&p, input, y);
  else
    any_axes(&p, input, y);
  return ASSAY_OK;
}
