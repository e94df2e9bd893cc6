// DEQUANTIZE's extreme scales, and where a real runtime goes wrong.
#include <array>
#include <bit>

#include "reference/core/concatenate.h"
#include "reference/numeric/single.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/values.h"
#include "vectors/derived/derived.h"

namespace assay::tfl::dequantize {
using namespace int8;
namespace {

Case extreme_scales(Draw& draw) {
  const int exponent = draw.each(std::array{-126, -60, 0, 60, 118});
  const std::int32_t zero_point = draw.each(std::array{-128, 127, 0, 3});
  Case test(descriptor());
  test.inputs = {Tensor(
      kI8, {256}, quantization_of({random_scale(draw.random, exponent, exponent), zero_point}))};
  for (std::size_t lane = 0; lane < 256; ++lane) test.inputs[0]->set_bits(lane, lane);
  test.outputs = {{kF32}};
  return test;
}

Predicate first_scale() {
  return {"first-scale", "the first scale and zero point serve every index of the axis", "mismatch",
          [](const Case& valid) { return is_per_axis(valid.inputs[0]->quantization); },
          [](const Case& valid, std::size_t lane, Bits got) {
            const Tensor& x = *valid.inputs[0];
            const auto steps = static_cast<float>(x.integer(lane) - x.quantization->zero_points[0]);
            return got ==
                   std::bit_cast<std::uint32_t>(single_product(x.quantization->scales[0], steps));
          }};
}

}  // namespace

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  own.families.push_back(i8_family(
      "extreme-scales", "a product that overflows or vanishes on its way", extreme_scales, 20, 0));
  own.predicates = {first_scale()};
  return own;
}

}  // namespace assay::tfl::dequantize
