/* Concatenation. Each input gives a part of every row of the output. */
#include <string.h>

#include "bugs.h"
#include "kernels.h"

enum { WORD = 4, MIN_WORD_ROWS = 16 };

static bool copies_words(const assay_tensor* x, size_t tensors, size_t rows, size_t pitch) {
  const size_t checked = BUG(concatenation_checks_first_width_only) ? 1 : tensors;
  for (size_t k = 0; k < checked; ++k) {
    if (x[k].count / rows % WORD != 0) return false;
  }
  return rows >= MIN_WORD_ROWS && pitch % WORD == 0;
}

void concatenate_s8(int32_t axis, const assay_tensor* x, size_t tensors, const assay_tensor* y) {
  size_t rows = 1;
  for (int32_t outer = 0; outer < axis; ++outer) rows *= (size_t)y->shape[outer];
  const size_t pitch = y->count / rows;
  const bool by_words = copies_words(x, tensors, rows, pitch);
  size_t column = 0;
  for (size_t k = 0; k < tensors; ++k) {
    const size_t width = x[k].count / rows;
    const size_t copied = by_words ? width / WORD * WORD : width;
    for (size_t row = 0; row < rows && copied > 0; ++row)
      memcpy((int8_t*)y->data + row * pitch + column, (const int8_t*)x[k].data + row * width,
             copied);
    column += width;
    if (BUG(concatenation_column_16_bits)) column = (uint16_t)column;
  }
}
