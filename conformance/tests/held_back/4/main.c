/* `backend` serves correct kernels, and `backend NAME` switches on one bug. */
#include <assay/host.h>
#include <stdio.h>

#include "bugs.h"
#include "kernels.h"

#define I8_KERNEL(op, function) .name = (op), .run = (function), .types = "i8", .prepared = true

static const assay_op ops[] = {
    {I8_KERNEL("tfl.conv_2d", run_conv)},
    {I8_KERNEL("tfl.depthwise_conv_2d", run_depthwise)},
    {I8_KERNEL("tfl.fully_connected", run_fully_connected), .limits = "weight_zero_point<=1"},
    {I8_KERNEL("tfl.average_pool_2d", run_average_pool)},
    {I8_KERNEL("tfl.max_pool_2d", run_max_pool)},
    {I8_KERNEL("tfl.add", run_add)},
    {I8_KERNEL("tfl.mul", run_mul)},
    {I8_KERNEL("tfl.softmax", run_softmax)},
    {I8_KERNEL("tfl.quantize", run_quantize)},
    {I8_KERNEL("tfl.pad", run_pad)},
    {I8_KERNEL("tfl.concatenation", run_concatenation)},
};

int main(int argc, char** argv) {
  if (argc > 2 || (argc == 2 && !switch_on_bug(argv[1]))) {
    (void)fputs("usage: backend [a name from bugs.jsonl]\n", stderr);
    return 2;
  }
  const assay_backend backend = {
      .name = "blocked int8 kernels", .ops = ops, .op_count = sizeof ops / sizeof *ops};
  return assay_serve_stdio(&backend);
}
