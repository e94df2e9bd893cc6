#include <assay/kit.h>

/* Replace this function. */
static void my_kernel(const int32_t* a, size_t a_rank, const int32_t* b, size_t b_rank, int32_t* y,
                      size_t rank) {
  for (size_t back = 1; back <= rank; ++back) {
    const int32_t of_a = back <= a_rank ? a[a_rank - back] : 1;
    y[rank - back] = of_a == 1 && back <= b_rank ? b[b_rank - back] : of_a;
  }
}

static assay_status run(assay_call* call) {
  const assay_tensor* in = call->inputs;
  my_kernel(in[0].data, in[0].count, in[1].data, in[1].count, call->outputs[0].data,
            call->outputs[0].count);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.broadcast_args", .run = run, .types = "i32", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
