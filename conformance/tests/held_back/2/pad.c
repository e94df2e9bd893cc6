/* Padding with the zero point. */
#include <string.h>

#include "bugs.h"
#include "kernels.h"
#include "quant.h"

static bool is_padded(const assay_pad_params* p, const assay_tensor* x, size_t axis) {
  return p->lengths[axis] != x->shape[axis];
}

static void fill_by_words(int8_t* y, int32_t value, int32_t count) {
  const uint32_t byte = BUG(pad_word_fill_sign_extends) ? (uint32_t)value : (uint8_t)value;
  const uint32_t word = byte * 0x01010101U;
  int32_t i = 0;
  for (; i + 4 <= count; i += 4) memcpy(y + i, &word, sizeof word);
  for (; i < count; ++i) y[i] = (int8_t)value;
}

static void pad_channels(const assay_pad_params* p, const assay_tensor* x, int8_t* y) {
  const int32_t channels = x->shape[3];
  const int32_t before = -p->starts[3];
  for (size_t done = 0; done < x->count; done += (size_t)channels, y += p->lengths[3]) {
    fill_by_words(y, p->output_offset, before);
    memcpy(y + before, (const int8_t*)x->data + done, (size_t)channels);
    fill_by_words(y + before + channels, p->output_offset, p->lengths[3] - before - channels);
  }
}

/* The output is already filled. */
static void copy_images(const assay_pad_params* p, const assay_tensor* x, int8_t* y) {
  const int32_t height = x->shape[1];
  const int32_t top = -p->starts[1];
  const int32_t image_rows = BUG(pad_image_gap_twice_top) ? height + 2 * top : p->lengths[1];
  const int32_t length = x->shape[2] * x->shape[3];
  for (int32_t line = 0; line < x->shape[0] * height; ++line) {
    const int32_t row = line / height * image_rows + top + line % height;
    memcpy(y + at(row * p->lengths[2] - p->starts[2], x->shape[3]),
           (const int8_t*)x->data + at(line, length), (size_t)length);
  }
}

static void copy_runs(const assay_pad_params* p, const assay_tensor* x, int8_t* y) {
  const size_t length = x->rank > 0 ? (size_t)x->shape[x->rank - 1] : 1;
  for (size_t done = 0; done < x->count; done += length) {
    size_t rest = done;
    size_t pitch = 1;
    size_t offset = 0;
    for (size_t axis = x->rank; axis-- > 0; rest /= (size_t)x->shape[axis]) {
      offset += (rest % (size_t)x->shape[axis] + (size_t)-p->starts[axis]) * pitch;
      pitch *= (size_t)p->lengths[axis];
    }
    memcpy(y + offset, (const int8_t*)x->data + done, length);
  }
}

void pad_s8(const assay_pad_params* p, const assay_tensor* x, const assay_tensor* y) {
  const bool is_images = x->rank == 4 && x->count > 0 && !is_padded(p, x, 0);
  if (is_images && !is_padded(p, x, 1) && !is_padded(p, x, 2)) {
    pad_channels(p, x, y->data);
    return;
  }
  memset(y->data, p->output_offset, y->count);
  (is_images && !is_padded(p, x, 3) ? copy_images : copy_runs)(p, x, y->data);
}
