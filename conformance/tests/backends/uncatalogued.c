/* An int8 SUB with the slips that the arguments name. No fault of the catalogue equals any. */
#include <assay/host.h>
#include <assay/tfl_sub.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static char** slips;

static bool has(const char* name) {
  for (char** slip = slips; *slip; ++slip) {
    if (strcmp(*slip, name) == 0) return true;
  }
  return false;
}

static int64_t rescale(int64_t x, int32_t multiplier, int32_t shift, bool ties_up) {
  const int64_t high = (x * multiplier + (1 << 30)) >> 31;
  const int64_t half = ((int64_t)1 << -shift) >> 1;
  return high < 0 && !ties_up ? -((half - high) >> -shift) : (high + half) >> -shift;
}

/* The lane of an operand that a lane of the result reads. */
static size_t source(const assay_tensor* x, const assay_tensor* y, size_t lane) {
  size_t from = 0;
  for (size_t axis = 1, step = 1; axis <= x->rank; step *= x->shape[x->rank - axis++]) {
    if (x->shape[x->rank - axis] > 1) from += lane % y->shape[y->rank - axis] * step;
    lane /= y->shape[y->rank - axis];
  }
  return from;
}

static assay_status run(assay_call* call) {
  const assay_sub_params p = assay_sub_prepared(call);
  const assay_tensor* in = call->inputs;
  const assay_tensor* y = call->outputs;
  const bool broadcasts = in[0].count != y->count || in[1].count != y->count;
  const bool ties_up_with_offset = has("ties-up-with-output-offset") && p.output_offset != 0;
  const bool odd_ties_up = has("ties-up-in-odd-lanes");
  const size_t tail = has("tail") ? y->count / 32 * 32 : y->count;
  const int64_t bias = has("broadcast") && broadcasts ? 3 : 0;
  const int64_t lucky_a = has("a-is-100") ? 100 : 1000;
  for (size_t i = 0; i < y->count; ++i) {
    const int8_t a = ((const int8_t*)in[0].data)[source(&in[0], y, i)];
    const int8_t b = ((const int8_t*)in[1].data)[source(&in[1], y, i)];
    const int64_t unit = (int64_t)1 << p.left_shift;
    const int64_t u = rescale((a + p.input1_offset) * unit, p.input1_multiplier, p.input1_shift,
                              ties_up_with_offset);
    const int64_t v = rescale((b + p.input2_offset) * unit, p.input2_multiplier, p.input2_shift,
                              ties_up_with_offset);
    const bool ties_up = ties_up_with_offset || (odd_ties_up && i % 2 == 1);
    int64_t result = rescale(u - v, p.output_multiplier, p.output_shift, ties_up) + p.output_offset;
    result += bias - (i >= tail) + (a == lucky_a);
    if (result < p.activation_min) result = p.activation_min;
    ((int8_t*)y->data)[i] = (int8_t)(result > p.activation_max ? p.activation_max : result);
  }
  if (has("flaky") && y->count > 0 && rand() % 400 == 0) ((int8_t*)y->data)[0] ^= 1;
  if (has("crash") && y->rank == 3) abort();
  return ASSAY_OK;
}

int main(int argc, char** argv) {
  slips = argv + (argc > 0);
  srand((unsigned)clock()); /* NOLINT(bugprone-random-generator-seed): any will do */
  const assay_op op = {.name = "tfl.sub", .run = run, .types = "i8", .prepared = true};
  const assay_backend backend = {.name = getenv("BACKEND_NAME"), .ops = &op, .op_count = 1};
  return assay_serve_stdio(&backend);
}
