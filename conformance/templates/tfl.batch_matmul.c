#include <assay/tfl_batch_matmul.h>

/* x * multiplier * 2^(shift - 31), rounded twice as TFLite does. */
static int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int32_t right = shift < 0 ? -shift : 0;
  const int64_t high =
      ((int64_t)x * (INT32_C(1) << (shift + right)) * multiplier + (1 << 30)) >> 31;
  const int64_t half = ((int64_t)1 << right) >> 1;
  return (int32_t)(high < 0 ? -((half - high) >> right) : (high + half) >> right);
}

static int8_t clamp(int32_t x, int32_t min, int32_t max) {
  if (x < min) x = min;
  return (int8_t)(x > max ? max : x);
}

/* The matrix of x that broadcasting pairs with matrix i of y. */
static size_t paired(const assay_tensor* x, const assay_tensor* y, size_t i) {
  size_t source = 0;
  for (size_t back = 3, pitch = 1; back <= x->rank; ++back) {
    const size_t extent = (size_t)x->shape[x->rank - back];
    source += i % (size_t)y->shape[y->rank - back] % extent * pitch;
    i /= (size_t)y->shape[y->rank - back];
    pitch *= extent;
  }
  return source;
}

/* Replace this function. */
static void my_kernel(const assay_batch_matmul_params* p, const assay_tensor* a,
                      const assay_tensor* b, const assay_tensor* y) {
  const size_t rows = (size_t)y->shape[y->rank - 2];
  const size_t columns = (size_t)y->shape[y->rank - 1];
  const size_t depth = (size_t)p->depth;
  for (size_t i = 0; i < y->count; ++i) {
    const size_t row = i / columns % rows;
    const size_t column = i % columns;
    const int8_t* left = (const int8_t*)a->data + paired(a, y, i / columns / rows) * rows * depth;
    const int8_t* right =
        (const int8_t*)b->data + paired(b, y, i / columns / rows) * depth * columns;
    int32_t sum = 0;
    for (size_t k = 0; k < depth; ++k) {
      const int32_t of_a = left[p->adj_x ? k * rows + row : row * depth + k] + p->input_offset;
      sum +=
          of_a * (right[p->adj_y ? column * depth + k : k * columns + column] + p->filter_offset);
    }
    ((int8_t*)y->data)[i] =
        clamp(rescale(sum, p->multiplier, p->shift) + p->output_offset, INT8_MIN, INT8_MAX);
  }
}

static assay_status run(assay_call* call) {
  const assay_batch_matmul_params params = assay_batch_matmul_prepared(call);
  my_kernel(&params, &call->inputs[0], &call->inputs[1], &call->outputs[0]);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.batch_matmul", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
