#include <assay/kit.h>

/* Replace this function. At the position -1, any value is right. */
static int8_t my_kernel(const int8_t* lanes, size_t length, uint64_t position) {
  return lanes[position < length ? position : 0];
}

static assay_status run(assay_call* call) {
  const assay_tensor* position = &call->inputs[1];
  uint64_t number = 0;
  for (size_t i = position->element_size; i-- > 0;)
    number = number << 8 | ((const uint8_t*)position->data)[i];
  int8_t* y = call->outputs[0].data;
  y[0] = my_kernel(call->inputs[0].data, call->inputs[0].count, number);
  return ASSAY_OK;
}

static const assay_op my_op = {.name = "vector.extractelement",
                               .run = run,
                               .types = "i8",
                               .limits = "rank=1 position_bits<=64",
                               .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
