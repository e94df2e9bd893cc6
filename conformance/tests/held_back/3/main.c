/* `backend` is correct; `backend NAME` has that one bug. */
#include <assay/host.h>
#include <stdio.h>

#include "bugs.h"
#include "kernels.h"

#define I8_OP(op, kernel, op_limits) \
  {.name = (op), .run = (kernel), .types = "i8", .limits = (op_limits), .prepared = true}

int main(int argc, char** argv) {
  static const assay_op ops[] = {
      I8_OP("tfl.conv_2d", run_conv, NULL),
      I8_OP("tfl.depthwise_conv_2d", run_depthwise, NULL),
      I8_OP("tfl.fully_connected", run_fully_connected, "weight_zero_point<=1"),
      I8_OP("tfl.average_pool_2d", run_average_pool, NULL),
      I8_OP("tfl.max_pool_2d", run_max_pool, NULL),
      I8_OP("tfl.add", run_add, NULL),
      I8_OP("tfl.mul", run_mul, NULL),
      I8_OP("tfl.softmax", run_softmax, NULL),
      I8_OP("tfl.quantize", run_quantize, NULL),
      I8_OP("tfl.pad", run_pad, NULL),
      I8_OP("tfl.concatenation", run_concatenation, NULL),
  };
  if (argc > 2 || (argc == 2 && !switch_on_bug(argv[1]))) {
    fputs("usage: backend [NAME], where NAME is a bug in bugs.jsonl\n", stderr);
    return 2;
  }
  const assay_backend backend = {
      .name = "blocked i8 kernels", .ops = ops, .op_count = sizeof ops / sizeof *ops};
  return assay_serve_stdio(&backend);
}
