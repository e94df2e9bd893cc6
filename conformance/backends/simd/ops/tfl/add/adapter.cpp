#include "conformance/backends/adapter/shapes.h"
#include "conformance/backends/simd/ops/tfl/sub/parameters.h"

namespace assay::simd {
namespace {

adapter::Kernel prepare_add(assay_call* call) {
  adapter::require_operands(call, 2, 2);
  // SUB's kernels add if the second operand has the greater scale, and a sum may be turned round.
  const bool swaps = call->inputs[0].scale > call->inputs[1].scale;
  const assay_tensor& a = call->inputs[swaps ? 1 : 0];
  const assay_tensor& b = call->inputs[swaps ? 0 : 1];
  const assay_tensor& y = call->outputs[0];
  Derived derived = derive_parameters(
      {i8_affine(a), i8_affine(b), i8_affine(y), INT8_MIN, INT8_MAX, activation_bounds(call)});
  adapter::require(!derived.problem, derived.problem);
  adapter::require(!derived.amplifier, "the output ratio is above 1");
  derived.params.adds = true;
  if (!adapter::shape_result(call, adapter::broadcast_shape(a, b))) return nullptr;
  return [=, loops = broadcast_loops(a, b, y)](const adapter::Buffers& at) {
    sub_i8({loops, swaps ? at.b : at.a, swaps ? at.a : at.b, at.y}, derived.params);
  };
}

}  // namespace

assay_op tfl_add() {
  return {.name = "tfl.add", .run = adapter::run_in_steps<prepare_add>, .types = "i8"};
}

}  // namespace assay::simd
