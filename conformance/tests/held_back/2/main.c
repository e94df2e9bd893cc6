/* The kernels as a backend. An argument names the one bug to switch on. */
#include <assay/host.h>
#include <assay/tfl_average_pool_2d.h>
#include <assay/tfl_concatenation.h>
#include <assay/tfl_max_pool_2d.h>
#include <stdio.h>

#include "bugs.h"
#include "kernels.h"

static bool is_empty(const assay_call* call) { return call->outputs[0].count == 0; }

static uint32_t* scratch_words(assay_call* call, int32_t count) {
  return assay_scratch(call, (size_t)count * sizeof(uint32_t), sizeof(uint32_t));
}

static assay_status run_conv(assay_call* call) {
  const assay_conv_2d_params p = assay_conv_2d_prepared(call);
  if (!p.multipliers || is_empty(call)) return ASSAY_OK;
  uint32_t* sums = scratch_words(call, p.output_dims.c);
  int8_t* columns = assay_scratch(call, 2 * (call->inputs[1].count / (size_t)p.filter_dims.n), 1);
  if (sums && columns)
    conv_s8(&p, call->inputs[0].data, call->inputs[1].data, call->outputs[0].data, sums, columns);
  return ASSAY_OK;
}

static assay_status run_depthwise(assay_call* call) {
  const assay_depthwise_conv_2d_params p = assay_depthwise_conv_2d_prepared(call);
  if (p.multipliers && !is_empty(call))
    depthwise_s8(&p, call->inputs[0].data, call->inputs[1].data, call->outputs[0].data);
  return ASSAY_OK;
}

static assay_status run_fully_connected(assay_call* call) {
  const assay_fully_connected_params p = assay_fully_connected_prepared(call);
  if (!p.multipliers || is_empty(call)) return ASSAY_OK;
  uint32_t* sums = scratch_words(call, p.output_dims.c);
  if (sums)
    fully_connected_s8(&p, call->inputs[0].data, call->inputs[1].data, call->outputs[0].data, sums);
  return ASSAY_OK;
}

static assay_status run_average_pool(assay_call* call) {
  const assay_pool_2d_params p = assay_average_pool_2d_prepared(call);
  if (!is_empty(call)) average_pool_s8(&p, call->inputs[0].data, call->outputs[0].data);
  return ASSAY_OK;
}

static assay_status run_max_pool(assay_call* call) {
  const assay_pool_2d_params p = assay_max_pool_2d_prepared(call);
  if (!is_empty(call)) max_pool_s8(&p, call->inputs[0].data, call->outputs[0].data);
  return ASSAY_OK;
}

static assay_status run_add(assay_call* call) {
  if (call->outputs[0].rank > MAX_RANK) return assay_decline(call, "too many axes");
  const assay_add_params p = assay_add_prepared(call);
  if (!is_empty(call)) add_s8(&p, &call->inputs[0], &call->inputs[1], call->outputs);
  return ASSAY_OK;
}

static assay_status run_mul(assay_call* call) {
  if (call->outputs[0].rank > MAX_RANK) return assay_decline(call, "too many axes");
  const assay_mul_params p = assay_mul_prepared(call);
  if (!is_empty(call)) mul_s8(&p, &call->inputs[0], &call->inputs[1], call->outputs);
  return ASSAY_OK;
}

static assay_status run_softmax(assay_call* call) {
  const assay_softmax_params p = assay_softmax_prepared(call);
  if (!is_empty(call)) softmax_s8(&p, call->inputs[0].data, call->outputs[0].data);
  return ASSAY_OK;
}

static assay_status run_quantize(assay_call* call) {
  const assay_quantize_params p = assay_quantize_prepared(call);
  quantize_s8(&p, call->inputs[0].data, call->outputs[0].data, call->outputs[0].count);
  return ASSAY_OK;
}

static assay_status run_pad(assay_call* call) {
  const assay_pad_params p = assay_pad_prepared(call);
  if (!is_empty(call)) pad_s8(&p, call->inputs, call->outputs);
  return ASSAY_OK;
}

static assay_status run_concatenation(assay_call* call) {
  const assay_concatenation_params p = assay_concatenation_prepared(call);
  if (!is_empty(call)) concatenate_s8(p.axis, call->inputs, call->input_count, call->outputs);
  return ASSAY_OK;
}

#define INT8_OP(op, function, opt_in) \
  {.name = (op), .run = (function), .types = "i8", .limits = (opt_in), .prepared = true}

static const assay_op ops[] = {
    INT8_OP("tfl.conv_2d", run_conv, "wide_window<=1"),
    INT8_OP("tfl.depthwise_conv_2d", run_depthwise, "wide_window<=1"),
    INT8_OP("tfl.fully_connected", run_fully_connected, "weight_zero_point<=1"),
    INT8_OP("tfl.average_pool_2d", run_average_pool, "wide_window<=1"),
    INT8_OP("tfl.max_pool_2d", run_max_pool, "wide_window<=1"),
    INT8_OP("tfl.add", run_add, NULL),
    INT8_OP("tfl.mul", run_mul, NULL),
    INT8_OP("tfl.softmax", run_softmax, NULL),
    INT8_OP("tfl.quantize", run_quantize, NULL),
    INT8_OP("tfl.pad", run_pad, NULL),
    INT8_OP("tfl.concatenation", run_concatenation, NULL),
};

int main(int argc, char** argv) {
  if (argc > 2 || (argc == 2 && !switch_on_bug(argv[1]))) {
    fputs("usage: backend [NAME], where NAME is a bug of bugs.jsonl\n", stderr);
    return 2;
  }
  const assay_backend backend = {
      .name = "blocked int8 kernels", .ops = ops, .op_count = sizeof ops / sizeof ops[0]};
  return assay_serve_stdio(&backend);
}
