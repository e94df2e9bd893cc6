#include <bit>
#include <cstdlib>
#include <utility>

#include <cmath>
#include <limits>
#include "vectors/cases/int8_steps.h"
#include "reference/numeric/single.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/int8/overflows.h"
#include "vectors/cases/values.h"
#include "vectors/ops/tfl/quantize/rescalings.h"

namespace assay::tfl::quantize {

using namespace int8;

namespace {

void set_real(Tensor& x, std::size_t lane, float real) {
  x.set_bits(lane, std::bit_cast<std::uint32_t>(real));
}

void aim(Random& random, Aim target, Case& valid) {
  Tensor& x = *valid.inputs[0];
  if (x.type() == kI8) {
    aim_by_trial(random, target, valid, rescalings);
    return;
  }
  for (std::size_t lane = 0; lane < x.size() && !x.constant; ++lane) {
    const OutputStage stage(output_at(valid, lane));
    const float tie = (static_cast<float>(steps_for(random, target, stage)) - 0.5F) *
                      output_at(valid, lane).scale;
    set_real(x, lane, step_float(tie, random.between(-1, 1)));
  }
}

Case of_shape(Draw& draw, Shape shape) {
  Random& random = draw.random;
  Case test(descriptor());
  const QuantParams y = model_like(random);
  set_output(test, y);
  if (draw.type == kI8) {
    const QuantParams own{
        y.scale * random_scale(random, -2, 0),
        std::clamp<std::int32_t>(y.zero_point + static_cast<std::int32_t>(random.between(-30, 30)),
                                 -128, 127)};
    test.inputs = {random_i8(random, std::move(shape), own)};
    return test;
  }
  Tensor x(kF32, std::move(shape));
  for (std::size_t lane = 0; lane < x.size(); ++lane)
    set_real(
        x, lane,
        static_cast<float>(random.between(-135000, 134000) - 1000 * std::int64_t{y.zero_point}) /
            1000 * y.scale);
  test.inputs = {x};
  return test;
}

Case ordinary(Draw& draw) { return of_shape(draw, ordinary_shape(draw.random)); }
Case lengths(Draw& draw) { return of_shape(draw, {row_length(draw.digit(136))}); }
Case empty(Draw& draw) { return of_shape(draw, draw.each(std::array{Shape{0}, Shape{2, 0}})); }

Case aimed(Draw& draw, Aim target) {
  Case test = of_shape(draw, {19});
  if (draw.digit(2) == 1)
    test.outputs[0].quantization->scales[0] = two_to_the(draw.random.between(-8, 0));
  if (draw.type == kI8 && draw.number % 2 == 1)
    test.inputs[0]->quantization->scales[0] =
        output_of(test).scale * draw.each(std::array{0.5F, 0.25F, 0.75F, 0.125F});
  aim(draw.random, target, test);
  return test;
}

Case every_value(Draw& draw) {
  const int exponent = 9 - static_cast<int>((draw.digit(20) + 10) % 20);
  Case test = of_shape(draw, {});
  test.inputs = {
      every_i8({256}, {output_of(test).scale * random_scale(draw.random, exponent, exponent),
                       input_of(test).zero_point})};
  return test;
}

Case saturation(Draw& draw) {
  Case test = of_shape(draw, {19});
  const int exponent = draw.each(std::array{10, 8, 15, 22});
  test.inputs[0]->quantization->scales[0] =
      output_of(test).scale * random_scale(draw.random, exponent, exponent) * 0.999F;
  return test;
}

Case same_scale(Draw& draw) {
  Case test = of_shape(draw, {19});
  test.inputs[0]->quantization->scales[0] = output_of(test).scale;
  if (draw.digit(3) == 2) test.inputs[0]->quantization = test.outputs[0].quantization;
  return test;
}

Case ratios(Draw& draw) {
  while (true) {
    Case test = of_shape(draw, {19});
    Tensor& x = *test.inputs[0];
    test.outputs[0].quantization->zero_points[0] = 0;
    fill(draw.random, x, x.integer(0), x.integer(0));
    const std::int64_t a = x.integer(0) - input_of(test).zero_point;
    const auto scale =
        a == 0 ? std::nullopt
               : separating_scale(1, output_of(test).scale, a, draw.random.between(20, 100),
                                  RatioRule::f64, RatioRule::f32);
    if (!scale) continue;
    x.quantization->scales[0] = *scale;
    return test;
  }
}

Case far_values(Draw& draw) {
  Case test = of_shape(draw, {19});
  const float so = output_of(test).scale;
  for (std::size_t lane = 0; lane < 19; ++lane) {
    const float far = so * random_scale(draw.random, 7, 29);
    const float size = draw.random.pick(
        {far, far, far, so * 32768, so * 65536, 0.0F, 0x1p-149F, step_float(so / 2, -1)});
    set_real(*test.inputs[0], lane, draw.random.one_in(2) ? size : -size);
  }
  return test;
}

Case overflow(Draw& draw) {
  Case test = of_shape(draw, {19});
  Tensor& x = *test.inputs[0];
  const float so = output_of(test).scale;
  if (draw.type == kI8) {
    const int exponent = draw.each(std::array{25, 29, 30, 40});
    x.quantization->scales[0] = so * random_scale(draw.random, exponent, exponent);
    x.set_integer(0, input_of(test).zero_point);
    return test;
  }
  for (std::size_t lane = 0; lane < x.size(); lane += 2) {
    const float size =
        draw.random.pick({std::numeric_limits<float>::infinity(), std::numeric_limits<float>::max(),
                          so * 0x1p31F, so * 0x1p40F});
    set_real(x, lane, draw.random.one_in(2) ? size : -size);
  }
  return test;
}

Case with_an_axis(Draw& draw) {
  Case test = of_shape(draw, random_shape(draw.random, 1 + draw.digit(4), 2, 5));
  test.outputs[0].quantization = per_axis(draw.random, test.inputs[0]->shape());
  aim(draw.random, Aim::ties, test);
  return test;
}

// x86 converts a quotient that is out of range to the least integer.
bool lane_wraps_to(const Case& valid, std::size_t lane, Bits got) {
  const Tensor& x = *valid.inputs[0];
  const QuantParams y = output_at(valid, lane);
  if (x.type() == kI8)
    return wraps_to({x.integer(lane) - input_of(valid).zero_point, input_of(valid).scale, 1},
                    OutputStage(y), y.scale, got);
  return std::abs(single_of(x.bits(lane)) / y.scale) >= 0x1.fffffep30F &&
         kI8.integer(got) == (y.zero_point < 0 ? INT8_MAX : INT8_MIN);
}

Families families() {
  const auto both = [](std::size_t standard, std::size_t smoke) {
    return for_each_type({kF32, kI8}, standard, smoke);
  };
  Families all{
      {"random", "a wrong formula, at scales like a real model's", ordinary, both(60, 1)},
      {"lengths", "a wrong tail, at every length around the vector widths", lengths, both(136, 0)},
      {"ties", "a wrong tie rule; a product with the reciprocal",
       [](Draw& draw) { return aimed(draw, Aim::ties); }, both(48, 2)},
      {"bounds", "a clamp that is off by one", [](Draw& draw) { return aimed(draw, Aim::bounds); },
       both(12, 0)},
      {"empty", "a loop that always runs once", empty, both(2, 0)},
      {"large", "a count in 16 bits", [](Draw& draw) { return of_shape(draw, {257, 257}); },
       both(1, 0)},
      {"far-values",
       "a quotient that wraps before it is clamped; zeros and subnormals",
       far_values,
       {{kF32, 24, 1}}},
      i8_family("every-value", "a fault at any one operand, at each shift", every_value, 60, 0),
      i8_family("saturation", "a rescaled value that wraps before it is clamped", saturation, 12),
      i8_family("same-scale", "a short cut for equal scales that forgets the zero points",
                same_scale, 12),
      i8_family("ratios", "a ratio in float32", ratios, 12),
      {"overflow", "a quotient or a shift that wraps in 32 bits; an infinity", overflow,
       both(12, 0)},
      {"per-axis",
       "one scale for all, or the scale of a wrong axis",
       with_an_axis,
       {{kF32, 16, 1}}}};
  const auto with_ratio = [](float ratio) {
    return [=](Case& test) { test.inputs[0] = every_i8({1}, {ratio * output_of(test).scale, 0}); };
  };
  add_domain_families(all, [](Draw& draw) { return of_shape(draw, {3}); }, {},
                      {without_a_scale, with_ratio(0x1p31F), with_ratio(0x1p28F)});
  Family& undefined = all.back();
  undefined.shares.push_back({kF32, 3, 1});
  undefined.make = [from_i8 = undefined.make](Draw& draw) {
    if (draw.type == kI8) return from_i8(draw);
    Case test = of_shape(draw, {3});
    test.inputs[0]->set_bits(1, draw.each(std::array{0x7fc00000U, 0xff800000U, 0x7f000000U}));
    return test;
  };
  return all;
}

TraitSet of_case(const Case& valid) {
  return in_order({input_of(valid).zero_point != 0, output_of(valid).zero_point != 0,
                   valid.inputs[0]->size() == 0});
}

// The rounding of a quotient stands where the shift does for i8.
std::vector<TraitSet> of_lanes(const Case& valid) {
  const Tensor& x = *valid.inputs[0];
  if (x.type() == kI8) return rescaling_traits(rescalings(valid));
  std::vector<TraitSet> sets;
  for (std::size_t lane = 0; lane < x.size(); ++lane) {
    const QuantParams y = output_at(valid, lane);
    const float finite = std::clamp(single_of(x.bits(lane)), std::numeric_limits<float>::lowest(),
                                    std::numeric_limits<float>::max());
    const double quotient = std::clamp<double>(single_quotient(finite, y.scale), -0x1p40, 0x1p40);
    const std::int64_t steps = round_half_away(quotient);
    const double excess = static_cast<double>(steps) - quotient;
    const std::int64_t unclamped = steps + y.zero_point;
    sets.push_back(
        in_order({excess == -0.5, excess == 0.5, false, unclamped<INT8_MIN, unclamped> INT8_MAX,
                  std::abs(steps) > INT16_MAX, quotient < 0}));
  }
  return sets;
}

}  // namespace

Rescalings rescalings(const Case& valid) {
  const Tensor& x = *valid.inputs[0];
  if (x.type() != kI8) return {{0}, {}, {}, OutputStage(output_of(valid))};
  Integers steps;
  for (const std::int8_t lane : lanes_of(x)) steps.push_back(lane - input_of(valid).zero_point);
  return {x.shape(), steps, {requantizers(valid)[0]}, OutputStage(output_of(valid))};
}

OpGenerators generators() {
  return {.op = &descriptor(),
          .families = families(),
          .arbitrary = arbitrary_of<descriptor>,
          .predicates = {int32_wrap(needs_more_than_32_bits, lane_wraps_to)},
          .aim = aim};
}

Traits traits() {
  std::vector<std::string_view> lane_phrases = rescaling_phrases();
  lane_phrases[0] = "at negative ties";
  lane_phrases[1] = "at positive ties";
  lane_phrases[6] = "where the real value is negative";
  return {.case_phrases = {"when x has a zero point", "when the output has a zero point",
                           "with an empty result"},
          .of_case = of_case,
          .incidental = 0b11,
          .lane_phrases = lane_phrases,
          .of_lanes = of_lanes};
}

}  // namespace assay::tfl::quantize
