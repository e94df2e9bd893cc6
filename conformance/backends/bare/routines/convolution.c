#include "convolution.h"

#include "weights.h"

void bare_run_convolution(assay_call* call, const assay_conv_2d_params* p) {
  if (!p->multipliers || call->outputs[0].count == 0) return;
  const int8_t* w = bare_weights_of(call);
  if (!w) return;
  const size_t size = bare_convolution_scratch_size(p);
  void* scratch = NULL;
  if (size > 0) {
    scratch = assay_scratch(call, size, sizeof(int32_t));
    if (!scratch) return;
    bare_fill_convolution_scratch(p, w, scratch);
  }
  bare_convolve(p, call->inputs[0].data, w, call->outputs[0].data, scratch);
}
