#include "weights.h"

const int8_t* bare_weights_of(assay_call* call) {
  const assay_tensor* w = &call->inputs[1];
  if (!w->packed) return w->data;
  int8_t* spread = assay_scratch(call, w->count, 1);
  if (!spread) return NULL;
  const int8_t* packed = w->data;
  int8_t* to = spread;
  for (const int8_t* end = packed + w->count / 2; packed != end; ++packed) {
    const int32_t both = (int32_t)*packed;
    *to++ = (int8_t)(((both & 15) ^ 8) - 8);
    *to++ = (int8_t)(both >> 4);
  }
  if (w->count % 2 != 0) *to = (int8_t)assay_int4_at(packed, 0);
  return spread;
}
