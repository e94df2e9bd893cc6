/* Padding with the zero point. */
#include <assay/tfl_pad.h>
#include <string.h>

#include "arithmetic.h"
#include "bugs.h"
#include "kernels.h"

/* Both return the end of what they wrote. */
static int8_t* fill(int8_t* y, int32_t value, ptrdiff_t count) {
  memset(y, value, (size_t)count);
  return y + count;
}

static int8_t* copy(int8_t* y, const int8_t* x, ptrdiff_t count) {
  memcpy(y, x, (size_t)count);
  return y + count;
}

static int8_t* fill_by_words(int8_t* y, int32_t value, ptrdiff_t count) {
  if (count < 32) return fill(y, value, count);
  const uint32_t byte = BUG(pad_channel_fill_sign_extends) ? (uint32_t)value : (uint8_t)value;
  const uint32_t word = byte * 0x01010101U;
  for (; count >= 4; count -= 4, y += 4) memcpy(y, &word, sizeof word);
  return fill(y, value, count);
}

/* NHWC, with only the height and the width padded. */
static void pad_spatial(const assay_pad_params* p, const int32_t* shape, const int8_t* x,
                        int8_t* y) {
  const ptrdiff_t run = (ptrdiff_t)shape[2] * shape[3];
  const ptrdiff_t pitch = (ptrdiff_t)p->lengths[2] * shape[3];
  const ptrdiff_t left = (ptrdiff_t)-p->starts[2] * shape[3];
  const ptrdiff_t top = -p->starts[1];
  const ptrdiff_t bottom = p->lengths[1] - shape[1] - top;
  const ptrdiff_t gap = BUG(pad_image_gap_symmetric) ? 2 * top : bottom + top;
  for (int32_t n = 0; n < shape[0]; ++n) {
    y = fill(y, p->output_offset, (n == 0 ? top : gap) * pitch);
    for (int32_t row = 0; row < shape[1]; ++row, x += run) {
      y = copy(fill(y, p->output_offset, left), x, run);
      y = fill(y, p->output_offset, pitch - left - run);
    }
  }
  fill(y, p->output_offset, bottom * pitch);
}

static bool is_padding_row(const assay_pad_params* p, const int32_t* shape, size_t last,
                           ptrdiff_t row) {
  for (size_t axis = last; axis-- > 0; row /= p->lengths[axis]) {
    const ptrdiff_t position = p->starts[axis] + row % p->lengths[axis];
    if (position < 0 || position >= shape[axis]) return true;
  }
  return false;
}

static void pad_general(const assay_pad_params* p, const assay_tensor* input, int8_t* y,
                        ptrdiff_t count) {
  const size_t last = input->rank - 1;
  const ptrdiff_t length = p->lengths[last];
  const ptrdiff_t before = -p->starts[last];
  const ptrdiff_t run = input->shape[last];
  const int8_t* x = input->data;
  for (ptrdiff_t row = 0; row < count / length; ++row) {
    if (is_padding_row(p, input->shape, last, row)) {
      y = fill(y, p->output_offset, length);
      continue;
    }
    y = copy(fill_by_words(y, p->output_offset, before), x, run);
    y = fill_by_words(y, p->output_offset, length - before - run);
    x += run;
  }
}

assay_status run_pad(assay_call* call) {
  const assay_pad_params p = assay_pad_prepared(call);
  const assay_tensor* x = &call->inputs[0];
  int8_t* y = call->outputs[0].data;
  const ptrdiff_t count = (ptrdiff_t)call->outputs[0].count;
  if (count == 0) return ASSAY_OK;
  if (x->count == 0)
    fill(y, p.output_offset, count);
  else if (x->rank == 0)
    copy(y, x->data, count);
  else if (x->rank == 4 && p.lengths[0] == x->shape[0] && p.lengths[3] == x->shape[3] &&
           x->shape[3] >= 4)
    pad_spatial(&p, x->shape, x->data, y);
  else
    pad_general(&p, x, y, count);
  return ASSAY_OK;
}
