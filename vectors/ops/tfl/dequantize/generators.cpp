#include <utility>

#include <bit>
#include "reference/numeric/single.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/traits.h"
#include "vectors/cases/values.h"

namespace assay::tfl::dequantize {

using namespace int8;

namespace {

Case of_input(Tensor x) {
  Case test(descriptor());
  test.inputs = {std::move(x)};
  test.outputs = {{kF32}};
  return test;
}

Case of_shape(Draw& draw, Shape shape) {
  const QuantParams own = model_like(draw.random);
  return of_input(random_i8(draw.random, std::move(shape), own));
}

Case at_the_zero_point(Draw& draw) {
  Case test = of_shape(draw, {19});
  fill(draw.random, *test.inputs[0], input_of(test).zero_point - 1, input_of(test).zero_point + 1);
  return test;
}

Case every_value(Draw& draw) {
  const int exponent = draw.each(std::array{-7, -126, -60, 0, 60, 118});
  return of_input(every_i8({256}, {random_scale(draw.random, exponent, exponent),
                                   draw.each(std::array{-128, 127, 0, 3})}));
}

Case with_an_axis(Draw& draw) {
  Case test = of_shape(draw, random_shape(draw.random, 1 + draw.digit(4), 2, 5));
  test.inputs[0]->quantization = per_axis(draw.random, test.inputs[0]->shape());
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

Families families() {
  Families all{
      i8_family(
          "random", "a wrong formula",
          [](Draw& draw) { return of_shape(draw, ordinary_shape(draw.random)); }, 60, 2),
      i8_family(
          "lengths", "a wrong tail, at every length around the vector widths",
          [](Draw& draw) { return of_shape(draw, {row_length(draw.digit(136))}); }, 136),
      i8_family(
          "large", "a count in 16 bits", [](Draw& draw) { return of_shape(draw, {257, 257}); }, 1,
          0),
      i8_family("zeros", "a zero that is not exact, or is negative", at_the_zero_point, 12),
      i8_family("every-value",
                "a fault at any one operand, at scales from the least to the greatest", every_value,
                24, 0),
      i8_family(
          "empty", "a loop that always runs once",
          [](Draw& draw) { return of_shape(draw, draw.each(std::array{Shape{0}, Shape{2, 0}})); },
          2, 0),
      i8_family("per-axis", "one scale for all, or the scale of a wrong axis", with_an_axis, 16)};
  add_domain_families(all, [](Draw& draw) { return of_shape(draw, {3}); }, {}, {without_a_scale});
  return all;
}

std::vector<TraitSet> of_lanes(const Case& valid) {
  std::vector<TraitSet> sets;
  const Tensor& x = *valid.inputs[0];
  for (const std::int8_t lane : lanes_of(x)) {
    const int steps = lane - at_lane(*x.quantization, x.shape(), sets.size()).zero_point;
    sets.push_back(in_order({steps == 0, !std::in_range<std::int8_t>(steps), lane < 0}));
  }
  return sets;
}

}  // namespace

OpGenerators generators() {
  return {.op = &descriptor(),
          .families = families(),
          .arbitrary = arbitrary_of<descriptor>,
          .predicates = {first_scale()}};
}

Traits traits() {
  return {
      .case_phrases = {"with a zero point", "with an empty result"},
      .of_case =
          [](const Case& valid) {
            return in_order({input_of(valid).zero_point != 0, valid.inputs[0]->size() == 0});
          },
      .incidental = 1,
      .lane_phrases = {"at the zero point", "where x - zx passes 8 bits", "where x is negative"},
      .of_lanes = of_lanes};
}

}  // namespace assay::tfl::dequantize
