#include <assay/tfl_hard_swish.h>

/* x / 2^bits, to the nearest integer. */
static int64_t shift_ties_up(int64_t x, int32_t bits) {
  return bits == 0 ? x : (x >> bits) + ((x >> (bits - 1)) & 1);
}

/* x / 2^bits, to the nearest integer, with ties away from zero. */
static int64_t shift_ties_away(int64_t x, int32_t bits) {
  const int64_t mask = ((int64_t)1 << bits) - 1;
  return (x >> bits) + ((x & mask) > (mask >> 1) + (x < 0));
}

static int32_t clamp(int32_t x, int32_t min, int32_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

static int64_t clamp64(int64_t x, int64_t min, int64_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

/* Replace this function. */
static void my_kernel(const assay_hard_swish_params* p, const int8_t* x, int8_t* y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const int32_t A = (x[i] + p->input_offset) * 128;
    const int32_t t1 = p->gate_shift - 1;
    const int32_t t2 =
        clamp(A * (1 << clamp(t1 < 0 ? 0 : t1, 0, 62)), -32768, 32767) * p->gate_multiplier;
    const int32_t t3 = (int32_t)clamp64(shift_ties_up(t2, 15), -32768, 32767);
    const int32_t t4 = -p->gate_shift;
    const int32_t t5 = (int32_t)shift_ties_away(t3, clamp(t4 < 0 ? 0 : t4, 0, 62));
    /* gate is (A times the gate's ratio, within i16, + 2^15) / 2, rounded down */
    const int32_t gate = ((0 < p->gate_shift ? clamp(2 * t3, -32768, 32767) : t5) + 32768) >> 1;
    /* own is A * output_multiplier / 2^15, ties up */
    const int32_t own =
        (int32_t)clamp64(shift_ties_up((int64_t)A * p->output_multiplier, 15), -32768, 32767);
    const int32_t product = gate * own / 32768;
    const int32_t steps = (int32_t)shift_ties_away(product, -p->output_shift);
    const int32_t unclamped = steps + p->output_offset;
    y[i] = (int8_t)clamp(unclamped, -128, 127);
  }
}

static assay_status run(assay_call* call) {
  const assay_hard_swish_params params = assay_hard_swish_prepared(call);
  const assay_tensor* y = &call->outputs[0];
  my_kernel(&params, call->inputs[0].data, y->data, y->count);
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.hard_swish", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
