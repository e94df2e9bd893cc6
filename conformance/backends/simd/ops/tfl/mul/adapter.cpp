#include "conformance/backends/adapter/shapes.h"
#include "conformance/backends/simd/routines/lanewise/kernels.h"

namespace assay::simd {
namespace {

adapter::Kernel prepare_mul(assay_call* call) {
  adapter::require_operands(call, 2, 2);
  const Affine a = i8_affine(call->inputs[0]);
  const Affine b = i8_affine(call->inputs[1]);
  const Affine y = i8_affine(call->outputs[0]);
  const QuantizedProduct product{a.zero, b.zero,
                                 multiplier_for(Element::i8, a.scale * b.scale / y.scale),
                                 range_of(call->outputs[0], activation_bounds(call))};
  return binary_kernel(call, [=](const BinaryOperands& operands) { mul_i8(operands, product); });
}

}  // namespace

assay_op tfl_mul() {
  return {.name = "tfl.mul", .run = adapter::run_in_steps<prepare_mul>, .types = "i8"};
}

}  // namespace assay::simd
