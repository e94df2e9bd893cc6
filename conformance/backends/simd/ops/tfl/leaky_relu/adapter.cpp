#include <cmath>

#include "conformance/backends/simd/routines/table/operator.h"

namespace assay::simd {
namespace {

adapter::Kernel prepare_leaky_relu(assay_call* call) {
  const Activation op(call);
  const double alpha = assay_attr_float(call, "alpha");
  const Multiplier kept = multiplier_for(op.type, double{op.x.scale} / op.y.scale);
  const Multiplier sloped = multiplier_for(op.type, op.x.scale * std::abs(alpha) / op.y.scale);
  return table_kernel(call, [&](std::int32_t a) {
    return a < 0 ? rescale_wide(a, sloped) * (alpha < 0 ? -1 : 1) : rescale_wide(a, kept);
  });
}

}  // namespace

assay_op tfl_leaky_relu() {
  return {.name = "tfl.leaky_relu",
          .run = adapter::run_in_steps<prepare_leaky_relu>,
          .types = "i8 ui8"};
}

}  // namespace assay::simd
