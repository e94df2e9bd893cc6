#include <string.h>

#include "bugs.h"
#include "kernels.h"

void concatenate_s8(const assay_concatenation_params* p, const assay_tensor* inputs,
                    size_t input_count, const assay_tensor* y) {
  size_t rows = 1;
  for (int32_t axis = 0; axis < p->axis; ++axis) rows *= (size_t)y->shape[axis];
  const size_t pitch = y->count / rows;
  size_t column = 0;
  for (size_t k = 0; k < input_count; ++k) {
    const size_t run = inputs[k].count / rows;
    const int8_t* source = inputs[k].data;
    if (bug(concat_column_u16) && rows > 1) column = (uint16_t)column;
    for (size_t row = 0; row < rows && run > 0; ++row)
      memcpy((int8_t*)y->data + row * pitch + column, source + row * run, run);
    column += run;
  }
}
