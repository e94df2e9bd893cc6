/* Serves the kernels as a backend: `backend` is correct, and `backend NAME` has one bug. */
#include <assay/host.h>
#include <assay/tfl_average_pool_2d.h>
#include <assay/tfl_max_pool_2d.h>
#include <stdio.h>

#include "bugs.h"
#include "kernels.h"

static bool has_output(const assay_call* call) { return call->outputs[0].count > 0; }

static uint32_t* scratch_sums(assay_call* call, int32_t channels) {
  return assay_scratch(call, (size_t)channels * sizeof(uint32_t), sizeof(uint32_t));
}

static assay_status run_conv_2d(assay_call* call) {
  const assay_conv_2d_params p = assay_conv_2d_prepared(call);
  if (!p.multipliers || !has_output(call)) return ASSAY_OK;
  uint32_t* sums = scratch_sums(call, p.output_dims.c);
  int8_t* patch = assay_scratch(call, call->inputs[1].count / (size_t)p.output_dims.c, 1);
  if (sums && patch)
    conv_s8(&p, call->inputs[0].data, call->inputs[1].data, call->outputs[0].data, sums, patch);
  return ASSAY_OK;
}

static assay_status run_depthwise_conv_2d(assay_call* call) {
  const assay_depthwise_conv_2d_params p = assay_depthwise_conv_2d_prepared(call);
  if (!p.multipliers || !has_output(call)) return ASSAY_OK;
  depthwise_s8(&p, call->inputs[0].data, call->inputs[1].data, call->outputs[0].data);
  return ASSAY_OK;
}

static assay_status run_fully_connected(assay_call* call) {
  const assay_fully_connected_params p = assay_fully_connected_prepared(call);
  if (!p.multipliers || !has_output(call)) return ASSAY_OK;
  uint32_t* sums = scratch_sums(call, p.output_dims.c);
  if (sums)
    fully_connected_s8(&p, call->inputs[0].data, call->inputs[1].data, call->outputs[0].data, sums);
  return ASSAY_OK;
}

static assay_status run_average_pool_2d(assay_call* call) {
  const assay_average_pool_2d_params p = assay_average_pool_2d_prepared(call);
  if (has_output(call)) average_pool_s8(&p, call->inputs[0].data, call->outputs[0].data);
  return ASSAY_OK;
}

static assay_status run_max_pool_2d(assay_call* call) {
  const assay_max_pool_2d_params p = assay_max_pool_2d_prepared(call);
  if (has_output(call)) max_pool_s8(&p, call->inputs[0].data, call->outputs[0].data);
  return ASSAY_OK;
}

static assay_status run_add(assay_call* call) {
  const assay_add_params p = assay_add_prepared(call);
  if (has_output(call)) add_s8(&p, &call->inputs[0], &call->inputs[1], call->outputs);
  return ASSAY_OK;
}

static assay_status run_mul(assay_call* call) {
  const assay_mul_params p = assay_mul_prepared(call);
  if (has_output(call)) mul_s8(&p, &call->inputs[0], &call->inputs[1], call->outputs);
  return ASSAY_OK;
}

static assay_status run_softmax(assay_call* call) {
  const assay_softmax_params p = assay_softmax_prepared(call);
  if (has_output(call)) softmax_s8(&p, call->inputs[0].data, call->outputs[0].data);
  return ASSAY_OK;
}

static assay_status run_quantize(assay_call* call) {
  const assay_quantize_params p = assay_quantize_prepared(call);
  requantize_s8(&p, call->inputs[0].data, call->outputs[0].data, call->outputs[0].count);
  return ASSAY_OK;
}

static assay_status run_pad(assay_call* call) {
  const assay_pad_params p = assay_pad_prepared(call);
  if (has_output(call)) pad_s8(&p, call->inputs, call->outputs);
  return ASSAY_OK;
}

static assay_status run_concatenation(assay_call* call) {
  const assay_concatenation_params p = assay_concatenation_prepared(call);
  if (has_output(call)) concatenate_s8(&p, call->inputs, call->input_count, call->outputs);
  return ASSAY_OK;
}

static const assay_op ops[] = {
    {.name = "tfl.conv_2d", .run = run_conv_2d, .types = "i8", .prepared = true},
    {.name = "tfl.depthwise_conv_2d",
     .run = run_depthwise_conv_2d,
     .types = "i8",
     .prepared = true},
    {.name = "tfl.fully_connected",
     .run = run_fully_connected,
     .types = "i8",
     .limits = "weight_zero_point<=1",
     .prepared = true},
    {.name = "tfl.average_pool_2d", .run = run_average_pool_2d, .types = "i8", .prepared = true},
    {.name = "tfl.max_pool_2d", .run = run_max_pool_2d, .types = "i8", .prepared = true},
    {.name = "tfl.add", .run = run_add, .types = "i8", .prepared = true},
    {.name = "tfl.mul", .run = run_mul, .types = "i8", .prepared = true},
    {.name = "tfl.softmax", .run = run_softmax, .types = "i8", .prepared = true},
    {.name = "tfl.quantize", .run = run_quantize, .types = "i8", .prepared = true},
    {.name = "tfl.pad", .run = run_pad, .types = "i8", .prepared = true},
    {.name = "tfl.concatenation", .run = run_concatenation, .types = "i8", .prepared = true},
};

int main(int argc, char** argv) {
  if (argc > 2 || (argc == 2 && !switch_on_bug(argv[1]))) {
    (void)fputs("usage: backend [NAME], with a name from bugs.jsonl\n", stderr);
    return 2;
  }
  const assay_backend backend = {
      .name = "blocked int8 kernels", .ops = ops, .op_count = sizeof ops / sizeof *ops};
  return assay_serve_stdio(&backend);
}
