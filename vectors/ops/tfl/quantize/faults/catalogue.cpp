#include <utility>

#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/faults/kinds.h"
#include "vectors/cases/int8_steps.h"

namespace assay::tfl::quantize {

using namespace int8;

namespace {

Fault::Run from_float(std::int64_t (*steps)(float x, float so)) {
  return [=](const Case& valid, Trace* trace) -> std::optional<FaultEffect> {
    const Tensor& x = *valid.inputs[0];
    if (x.type() != kF32 || is_per_axis(valid.outputs[0].quantization) ||
        needs_more_than_32_bits(valid))
      return std::nullopt;
    const OutputStage stage(output_of(valid));
    return with_lanes(valid, trace, [&](std::size_t lane) {
      return stage.finish(steps(single_of(x.bits(lane)), output_of(valid).scale));
    });
  };
}

}  // namespace

Faults faults() {
  Catalogue own("quantize");
  own.add_rescaling_faults(/*shifts_left=*/true);
  own.add_loop_faults();
  own.follows("f32-ratios", "the scales are divided in float32", "f32-ratios");
  own.misreads("copies", "at equal scales the lanes are copied", [](Case& test) {
    if (test.inputs[0]->type() == kI8 && input_of(test).scale == output_of(test).scale)
      test.inputs[0]->quantization = test.outputs[0].quantization;
  });
  own.add("reciprocal", "x is multiplied by 1 / so",
          from_float([](float x, float so) { return round_half_away(x * (1 / so)); }));
  own.add("f64-quotient", "x is divided in float64",
          from_float([](float x, float so) { return round_half_away(double{x} / so); }));
  own.add("ties-even", "ties of the quotient go to even",
          from_float([](float x, float so) { return round_half_even(x / so); }));
  own.add("adds-a-half", "a half is added in float32, and the sum is truncated",
          from_float([](float x, float so) {
            return static_cast<std::int64_t>(x / so + (x < 0 ? -0.5F : 0.5F));
          }));
  own.add("short-quotient", "the quotient wraps in 16 bits",
          from_float([](float x, float so) -> std::int64_t {
            return static_cast<std::int16_t>(round_half_away(x / so));
          }));
  return std::move(own).done();
}

}  // namespace assay::tfl::quantize
