#include <assay/tfl_transpose.h>

/* Replace this function. */
static void my_kernel(const assay_transpose_params* p, const assay_tensor* x,
                      const assay_tensor* y) {
  const size_t size = x->element_size;
  size_t pitches[6];
  for (size_t axis = x->rank, pitch = size; axis-- > 0; pitch *= (size_t)x->shape[axis])
    pitches[axis] = pitch;
  for (size_t i = 0; i < y->count; ++i) {
    const uint8_t* source = x->data;
    for (size_t axis = y->rank, rest = i; axis-- > 0; rest /= (size_t)y->shape[axis])
      source += rest % (size_t)y->shape[axis] * pitches[p->permutations[axis]];
    for (size_t byte = 0; byte < size; ++byte) ((uint8_t*)y->data)[i * size + byte] = source[byte];
  }
}

static assay_status run(assay_call* call) {
  const assay_transpose_params params = assay_transpose_prepared(call);
  my_kernel(&params, &call->inputs[0], &call->outputs[0]);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "tfl.transpose", .run = run, .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
