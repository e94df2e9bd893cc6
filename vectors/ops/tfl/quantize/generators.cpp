// QUANTIZE's floats that are far out, and what real runtimes make of them.
#include <array>
#include <bit>
#include <limits>

#include "reference/core/concatenate.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/int8/overflows.h"
#include "vectors/cases/values.h"
#include "vectors/derived/derived.h"

namespace assay::tfl::quantize {
using namespace int8;
namespace {

// Each element takes one of the sizes, in either sign.
template <typename Sizes>
Case of_sizes(Draw& draw, Sizes sizes) {
  Case test(descriptor());
  set_output(test, model_like(draw.random));
  Tensor x(kF32, {19});
  for (std::size_t lane = 0; lane < x.size(); ++lane) {
    const float size = draw.random.pick(sizes(output_of(test).scale));
    x.set_bits(lane, std::bit_cast<std::uint32_t>(draw.random.one_in(2) ? size : -size));
  }
  test.inputs = {x};
  return test;
}

Case far_values(Draw& draw) {
  return of_sizes(draw, [&](float so) {
    const float far = so * random_scale(draw.random, 7, 29);
    return std::array{far,        far,  far,       so * 32768,
                      so * 65536, 0.0F, 0x1p-149F, step_float(so / 2, -1)};
  });
}

Case past_int32(Draw& draw) {
  using Limits = std::numeric_limits<float>;
  return of_sizes(draw, [](float so) {
    return std::array{Limits::infinity(), Limits::max(), so * 0x1p31F, so * 0x1p40F, so, 9 * so};
  });
}

// x86 converts a quotient that is out of range to the least integer.
bool lane_wraps_to(const Case& valid, std::size_t lane, Bits got) {
  const Tensor& x = *valid.inputs[0];
  const QuantParams y = at_lane(*valid.outputs[0].quantization, x.shape(), lane);
  const OutputStage stage(y, valid.outputs[0].type);
  if (x.type() != kF32)
    return wraps_to({x.integer(lane) - input_of(valid).zero_point, input_of(valid).scale, 1}, stage,
                    y.scale, got);
  return std::abs(single_of(x.bits(lane)) / y.scale) >= 0x1.fffffep30F &&
         stage.type.integer(got) == (y.zero_point < 0 ? stage.range.high : stage.range.low);
}

}  // namespace

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  own.families.push_back({"far-values",
                          "a quotient that wraps before it is clamped; zeros and subnormals",
                          far_values,
                          {{kF32, 24, 1}}});
  own.families.push_back(
      {"past-int32", "a quotient that wraps in 32 bits; an infinity", past_int32, {{kF32, 12, 0}}});
  own.predicates = {int32_wrap(needs_more_than_32_bits, lane_wraps_to)};
  return own;
}

}  // namespace assay::tfl::quantize
