/* A bare SPLIT. With WRONG_AT_THE_END, the last element of the last of several outputs is wrong. */
#include <assay/kit.h>
#include <string.h>

static assay_status split(assay_call* call) {
  const assay_tensor* x = &call->inputs[1];
  const int32_t given = *(const int32_t*)call->inputs[0].data;
  const size_t axis = (size_t)(given < 0 ? given + (int32_t)x->rank : given);
  const assay_tensor* last = &call->outputs[call->output_count - 1];
  const size_t size = last->count * last->element_size;
  size_t run = x->element_size;
  for (size_t i = axis; i < x->rank; ++i) run *= (size_t)last->shape[i];
  const uint8_t* from = x->data;
  for (size_t done = 0; done < size; done += run) {
    for (size_t k = 0; k < call->output_count; ++k, from += run)
      memcpy((uint8_t*)call->outputs[k].data + done, from, run);
  }
#ifdef WRONG_AT_THE_END
  if (call->output_count > 1 && last->count > 1) ((uint8_t*)last->data)[size - 1] ^= 1;
#endif
  return ASSAY_OK;
}

static const assay_op kSplit = {.name = "tfl.split", .run = split, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "splitting", .ops = &kSplit, .op_count = 1};
