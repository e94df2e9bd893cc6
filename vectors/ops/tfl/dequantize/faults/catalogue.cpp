#include <bit>
#include <utility>

#include "vectors/cases/int8/faults/kinds.h"

namespace assay::tfl::dequantize {

using namespace int8;

namespace {

float real(int steps) { return static_cast<float>(steps); }

Fault::Run computing(float (*rule)(int x, int zero_point, float scale)) {
  return [=](const Case& valid, Trace* trace) {
    return with_lanes(valid, trace, [&](std::size_t lane) {
      const QuantParams own =
          at_lane(*valid.inputs[0]->quantization, valid.inputs[0]->shape(), lane);
      return std::bit_cast<std::uint32_t>(
          rule(lanes_of(*valid.inputs[0])[lane], own.zero_point, own.scale));
    });
  };
}

}  // namespace

Faults faults() {
  Catalogue own("dequantize");
  own.add_loop_faults();
  own.misreads("no-offset", "the zero point is ignored",
               [](Case& test) { clear_zero_point(test, 0); });
  own.add("added-offset", "the zero point is added",
          computing([](int x, int z, float s) { return s * real(x + z); }));
  own.add("short-difference", "x - zx wraps in 8 bits", computing([](int x, int z, float s) {
            return s * real(static_cast<std::int8_t>(x - z));
          }));
  own.add("unsigned", "x is read as unsigned",
          computing([](int x, int z, float s) { return s * real((x & 0xff) - z); }));
  own.add("two-products", "x and the zero point are scaled apart",
          computing([](int x, int z, float s) { return s * real(x) - s * real(z); }));
  own.add("fused", "the scaled zero point joins in a fused multiply-add",
          computing([](int x, int z, float s) {
            return static_cast<float>(double{s} * x - s * real(z));
          }));
  own.add("reciprocal", "it divides by 1 / sx",
          computing([](int x, int z, float s) { return real(x - z) / (1 / s); }));
  own.add("negative-zero", "it negates sx (zx - x), so a zero is negative",
          computing([](int x, int z, float s) { return -(s * real(z - x)); }));
  return std::move(own).done();
}

}  // namespace assay::tfl::dequantize
