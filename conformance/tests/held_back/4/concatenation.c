/* Concatenation, one input at a time. */
#include <assay/tfl_concatenation.h>
#include <string.h>

#include "bugs.h"
#include "kernels.h"

assay_status run_concatenation(assay_call* call) {
  const assay_concatenation_params p = assay_concatenation_prepared(call);
  const assay_tensor* output = &call->outputs[0];
  if (output->count == 0) return ASSAY_OK;
  size_t rows = 1;
  for (int32_t axis = 0; axis < p.axis; ++axis) rows *= (size_t)output->shape[axis];
  size_t pitch = output->count / rows;
  if (BUG(concatenation_row_pitch_u16)) pitch = (uint16_t)pitch;
  int8_t* y = output->data;
  for (size_t k = 0; k < call->input_count; ++k) {
    const int8_t* x = call->inputs[k].data;
    const size_t length = call->inputs[k].count / rows;
    if (length == 0) continue;
    for (size_t row = 0; row < rows; ++row) memcpy(y + row * pitch, x + row * length, length);
    y += length;
  }
  return ASSAY_OK;
}
