#include <utility>

#include "reference/core/concatenate.h"
#include "reference/patterns/broadcast.h"
#include "vectors/cases/int8_steps.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/binaries.h"
#include "vectors/cases/values.h"
#include "vectors/ops/tfl/add/departures.h"
#include "vectors/ops/tfl/add/rescalings.h"

namespace assay::tfl::add {

using namespace int8;

namespace {

// With b and its zero point mirrored, the sum meets the ties that the difference did.
Case mirrored(Draw& /*draw*/, Case difference) {
  Case test = as_case_of(descriptor(), std::move(difference));
  Tensor& b = *test.inputs[1];
  for (std::size_t lane = 0; lane < b.size(); ++lane) b.set_integer(lane, -1 - b.integer(lane));
  b.quantization->zero_points[0] = -1 - b.quantization->zero_points[0];
  return test;
}

// The two inputs together span the output's range, so that few sums are clamped.
Case ordinary(Draw& draw) {
  Random& random = draw.random;
  Case test(descriptor());
  const std::string_view activation = any_clamp(random);
  set_activation(test, activation);
  const QuantParams y = output_for(random, activation);
  set_output(test, y);
  const auto [low, high] = OutputStage(test).range;
  const std::int64_t middle = (low + high) / 2 - y.zero_point;
  const Shape shape = ordinary_shape(random);
  for (int i = 0; i < 2; ++i) {
    const float scale =
        y.scale * static_cast<float>(high - low) / 255 * random_scale(random, -2, -1);
    const std::int64_t zero_point = random.between(-20, 20) - middle * 255 / (high - low);
    const QuantParams own{scale,
                          static_cast<std::int32_t>(clamp<std::int64_t>(zero_point, -128, 127))};
    test.inputs.emplace_back(random_i8(random, shape, own));
  }
  return test;
}

Families families() {
  Families all{i8_family("random", "a wrong formula, at scales like a real model's", ordinary, 100),
               borrowed("unit-ties", mirrored, 32, 2)};
  for (const std::string_view name :
       {"input-product-ties", "input-shift-ties", "output-product-ties", "output-shift-ties",
        "input-multiplier", "output-multiplier", "ratio-precision", "tie-rich-scales", "saturation",
        "zero-point-limits", "equal-parameters", "quantized-bounds", "input-ratio", "output-ratio",
        "broadcast-ties", "range-corners"})
    all.push_back(borrowed(name, mirrored, 40, 0));
  all.push_back(borrowed("all-pairs", mirrored, 2, 0));
  all = concatenate(std::move(all), borrowed_shapes(mirrored));
  const auto smallest = [](Draw& draw) {
    Case test(descriptor());
    test.inputs = {random_i8(draw.random, {3}, {1, 0}), random_i8(draw.random, {3}, {1, 0})};
    set_output(test, {2, 0});
    return test;
  };
  const auto with_output_scale = [](float scale) {
    return [=](Case& test) { set_output(test, {scale, 0}); };
  };
  add_domain_families(all, smallest,
                      {with_shape(1, {2}), with_output_scale(0x1p-19F), with_one_input},
                      {without_a_scale, with_an_overflowing_bound, with_output_scale(0x1p110F)});
  return all;
}

}  // namespace

Rescalings rescalings(const Case& valid) {
  const Requantizers three = requantizers(valid);
  const auto sum = [&](std::int64_t a, std::int64_t b) {
    return three.a.steps(a << 20).result + three.b.steps(b << 20).result;
  };
  return {result_shape(valid), each_pair_of(valid, sum), {three.y}, OutputStage(valid)};
}

OpGenerators generators() {
  return {.op = &descriptor(),
          .families = families(),
          .arbitrary = arbitrary_of<descriptor>,
          .predicates = departures(),
          .reductions = binary_reductions,
          .aim = [](Random& random, Aim aim, Case& valid) {
            aim_by_trial(random, aim, valid, rescalings);
          }};
}

Traits traits() {
  Traits own = binary_traits(rescaling_traits_of<rescalings>);
  own.lane_phrases.pop_back();  // no shift is to the left
  return own;
}

}  // namespace assay::tfl::add
