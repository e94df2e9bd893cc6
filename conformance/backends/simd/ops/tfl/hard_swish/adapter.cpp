#include "conformance/backends/simd/routines/fixed.h"
#include "conformance/backends/simd/routines/table/operator.h"

namespace assay::simd {
namespace {

Fixed within_i16(Fixed a) { return std::clamp<Fixed>(a, INT16_MIN, INT16_MAX); }

Fixed short_product(Fixed a, Multiplier by) { return (a * by.short_mantissa() + (1 << 14)) >> 15; }

// With 15 fraction bits, from 0 to 1.
Fixed gate_of(Fixed a, Multiplier by) {
  const Fixed signed_gate =
      by.exponent > 0 ? within_i16(2 * short_product(within_i16(a << (by.exponent - 1)), by))
                      : shifted(short_product(a, by), -by.exponent);
  return (signed_gate + 32768) >> 1;
}

adapter::Kernel prepare_hard_swish(assay_call* call) {
  const Activation op(call);
  const float fine_scale = op.x.scale / 128;
  const Multiplier gate = multiplier_of(fine_scale / (3.0F / 32768));
  const Multiplier own = multiplier_of(fine_scale / op.y.scale);
  adapter::require(own.exponent <= 0, "the output's scale is too small");
  return table_kernel(call, [&](Fixed a) {
    return shifted(gate_of(128 * a, gate) * short_product(128 * a, own) / 32768, -own.exponent);
  });
}

}  // namespace

assay_op tfl_hard_swish() {
  return {.name = "tfl.hard_swish",
          .run = adapter::run_in_steps<prepare_hard_swish>,
          .types = "i8 ui8"};
}

}  // namespace assay::simd
