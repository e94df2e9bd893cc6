#include "conformance/backends/adapter/call.h"
#include "conformance/backends/adapter/operator.h"
#include "conformance/backends/simd/routines/lanewise/kernels.h"

namespace assay::simd {
namespace {

adapter::Kernel from_f32(std::size_t count, const Stretches& y) {
  return [=](const adapter::Buffers& at) {
    for (std::size_t i = 0; i < count; i += y.lanes)
      quantize_f32(static_cast<const float*>(at.a) + i, static_cast<std::int8_t*>(at.y) + i,
                   y.lanes, y.affines[i / y.lanes % y.affines.size()]);
  };
}

// It is a product with 1.
adapter::Kernel from_i8(std::size_t count, Affine x, Affine y) {
  static constexpr std::int8_t kUnit = 1;
  const QuantizedProduct product{x.zero,
                                 0,
                                 multiplier_for(Element::i8, double{x.scale} / y.scale),
                                 {y.zero, INT8_MIN, INT8_MAX}};
  Loops<2> loops;
  loops.add_outer({static_cast<std::ptrdiff_t>(count), {1, 0}});
  return [=](const adapter::Buffers& at) { mul_i8({loops, at.a, &kUnit, at.y}, product); };
}

adapter::Kernel prepare_quantize(assay_call* call) {
  adapter::require_operands(call, 1, 1);
  const assay_tensor& x = call->inputs[0];
  const assay_tensor& y = call->outputs[0];
  const adapter::Kernel kernel = adapter::has_type(x, "f32")
                                     ? from_f32(x.count, i8_stretches(y, x))
                                     : from_i8(x.count, i8_affine(x), i8_affine(y));
  return adapter::shape_result(call, adapter::shape_of(x)) ? kernel : nullptr;
}

}  // namespace

assay_op tfl_quantize() {
  return {.name = "tfl.quantize", .run = adapter::run_in_steps<prepare_quantize>};
}

}  // namespace assay::simd
