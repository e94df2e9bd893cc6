#include <algorithm>
#include <cstdlib>
#include <utility>

#include "reference/core/concatenate.h"
#include "reference/patterns/broadcast.h"
#include "vectors/cases/int8_steps.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/binaries.h"
#include "vectors/cases/int8/overflows.h"
#include "vectors/cases/values.h"
#include "vectors/ops/tfl/mul/rescalings.h"
#include "vectors/runtimes/tflm.h"

namespace assay::tfl::mul {

using namespace int8;

namespace {

Case product_of(Draw& draw, const Shape& shape) {
  Case test(descriptor());
  for (int i = 0; i < 2; ++i) {
    const QuantParams own = model_like(draw.random);
    test.inputs.emplace_back(random_i8(draw.random, shape, own));
  }
  set_output(test, {1, static_cast<std::int32_t>(draw.random.between(-20, 20))});
  return test;
}

void set_ratio(Case& test, float ratio) {
  test.inputs[1]->quantization->scales[0] = ratio * output_of(test).scale / input_of(test).scale;
}

// Zero points near the middle, and a ratio at which few products are clamped.
Case calibrated(Random& random, Case test, std::string_view activation) {
  set_activation(test, activation);
  set_output(test, output_for(random, activation));
  const auto [low, high] = OutputStage(test).range;
  const std::int64_t zo = output_of(test).zero_point;
  const bool is_upward = high - zo > zo - low;
  // Most products get the sign for which the output has room.
  if (std::min(high - zo, zo - low) < 60) {
    test.inputs[0]->quantization->zero_points[0] =
        static_cast<std::int32_t>(random.between(-128, -110));
    test.inputs[1]->quantization->zero_points[0] = static_cast<std::int32_t>(
        is_upward ? random.between(-128, -110) : random.between(110, 127));
  }
  const auto reach = [&](std::size_t input) {
    return static_cast<float>(128 + std::abs(input_of(test, input).zero_point));
  };
  set_ratio(test, static_cast<float>(std::max(high - zo, zo - low)) * random_scale(random, 0, 0) *
                      0.8F / (reach(0) * reach(1)));
  return test;
}

Case in_the_shapes_of(Draw& draw, Case difference) {
  Case test = as_case_of(descriptor(), std::move(difference));
  for (std::optional<Tensor>& input : test.inputs) {
    input->quantization = quantization_of(model_like(draw.random));
    fill(draw.random, *input);
  }
  return calibrated(draw.random, test, any_clamp(draw.random));
}

Case ordinary(Draw& draw) {
  const Case test = product_of(draw, ordinary_shape(draw.random));
  return calibrated(draw.random, test, any_clamp(draw.random));
}

Case aimed(Draw& draw, Aim aim) {
  const std::string_view activation = draw.each(kClamps);
  Case test = calibrated(draw.random, product_of(draw, {35}), activation);
  aim_by_trial(draw.random, aim, test, rescalings);
  return test;
}

// Operands within `reach` of their zero points.
Case small_products(Draw& draw, std::int64_t reach) {
  Case test = product_of(draw, {35});
  for (std::optional<Tensor>& input : test.inputs) {
    const auto zero_point = static_cast<std::int32_t>(draw.random.between(-20, 20));
    input->quantization->zero_points[0] = zero_point;
    fill(draw.random, *input, zero_point - reach, zero_point + reach);
  }
  return test;
}

Case ties(Draw& draw) {
  const auto shift = static_cast<std::int64_t>(draw.digit(6));
  Case test = small_products(draw, 12 + 6 * shift);
  test.inputs[0]->quantization->scales[0] = 1;
  set_ratio(test, draw.each(std::array{0.5F, 0.75F}) * two_to_the(-shift));
  return test;
}

Case every_shift(Draw& draw) {
  const int exponent = 5 - static_cast<int>(draw.digit(24));
  Case test = small_products(draw, std::int64_t{1} << std::clamp((7 - exponent) / 2, 1, 7));
  set_ratio(test, random_scale(draw.random, exponent, exponent));
  return test;
}

// Every lane has a product on which the scale was solved for.
Case ratios(Draw& draw) {
  Random& random = draw.random;
  const RatioRule rival = draw.each(std::array{RatioRule::f64, RatioRule::f32_product});
  while (true) {
    Case test = product_of(draw, {19});
    set_output(test, {random_scale(random, -9, -2), output_of(test).zero_point});
    std::int64_t product = 1;
    for (std::size_t i = 0; i < 2; ++i) {
      const std::int64_t lane = test.inputs[i]->integer(0);
      fill(random, *test.inputs[i], lane, lane);
      product *= lane - input_of(test, i).zero_point;
    }
    if (std::abs(product) < 256) continue;
    const auto scale = separating_scale(input_of(test).scale, output_of(test).scale, product,
                                        random.between(20, 100), RatioRule::f32, rival);
    if (!scale) continue;
    test.inputs[1]->quantization->scales[0] = *scale;
    return test;
  }
}

Case saturation(Draw& draw) {
  const int exponent = draw.each(std::array{2, -4, 0, 7, 14});
  Case test = product_of(draw, {35});
  for (std::optional<Tensor>& input : test.inputs) fill_with_ends(draw.random, *input);
  set_ratio(test, random_scale(draw.random, exponent, exponent) * 0.999F);
  return test;
}

Case overflow(Draw& draw) {
  const int exponent = draw.each(std::array{16, 22, 29, 30, 40});
  Case test = product_of(draw, {35});
  test.inputs[0]->set_integer(0, input_of(test).zero_point);
  set_ratio(test, random_scale(draw.random, exponent, exponent));
  return test;
}

Case all_pairs(Draw& draw) {
  Case test = product_of(draw, {});
  test.inputs = {every_i8({256, 1}, input_of(test, 0)), every_i8({256}, input_of(test, 1))};
  return calibrated(draw.random, test, "NONE");
}

Families families() {
  Families all{
      i8_family("random", "a wrong formula, at scales like a real model's", ordinary, 100),
      i8_family("ties", "a wrong tie rule, at ratios that are powers of two", ties, 36, 2),
      i8_family("every-shift", "any other rounding, at each shift", every_shift, 72, 0),
      i8_family(
          "near-ties", "a multiplier with too few bits",
          [](Draw& draw) { return aimed(draw, Aim::ties); }, 48, 0),
      i8_family(
          "bounds", "an activation bound that is off by one, or applied at the wrong step",
          [](Draw& draw) { return aimed(draw, Aim::bounds); }, 48),
      i8_family("ratios", "a ratio that is derived in one of the two other ways", ratios, 24, 2),
      i8_family("saturation", "a product or a rescaled value that wraps in 16 bits", saturation,
                30),
      i8_family("all-pairs", "a fault at any one of the 65,536 operand pairs", all_pairs, 2, 0),
      i8_family("overflow", "a shift that wraps in 32 bits", overflow, 10, 0)};
  all = concatenate(std::move(all), borrowed_shapes(in_the_shapes_of));
  const auto with_ratio = [](float ratio) {
    return [=](Case& test) {
      Random unused(0, "");
      for (std::optional<Tensor>& input : test.inputs) {
        input->quantization->zero_points[0] = 0;
        fill(unused, *input, 100, 100);
      }
      set_ratio(test, ratio);
    };
  };
  add_domain_families(
      all, [](Draw& draw) { return product_of(draw, {3}); }, {with_shape(1, {2}), with_one_input},
      {without_a_scale, with_an_overflowing_bound, with_ratio(0x1p31F), with_ratio(0x1p20F)});
  return all;
}

// Saturated to 16 bits, and then the zero point is added with wrap-around.
bool wraps_in_16_bits(const Case& valid, std::size_t lane, Bits got) {
  const Index index = index_of(lane, result_shape(valid));
  const auto operand = [&](std::size_t i) {
    return valid.inputs[i]->integer(broadcast_lane(index, valid.inputs[i]->shape())) -
           input_of(valid, i).zero_point;
  };
  const OutputStage stage(valid);
  const std::int64_t narrow =
      clamp<std::int64_t>(requantizers(valid)[0].steps(operand(0) * operand(1)).result, INT16_MIN,
                          INT16_MAX) +
      stage.zero_point;
  return !std::in_range<std::int16_t>(narrow) &&
         kI8.integer(got) == stage.activate(static_cast<std::int16_t>(narrow));
}

bool product_wraps_to(const Case& valid, std::size_t lane, Bits got) {
  const Index index = index_of(lane, result_shape(valid));
  std::int64_t product = 1;
  for (std::size_t i = 0; i < 2; ++i)
    product *= valid.inputs[i]->integer(broadcast_lane(index, valid.inputs[i]->shape())) -
               input_of(valid, i).zero_point;
  return wraps_to(
      {product, input_of(valid, 0).scale, input_of(valid, 1).scale, /*may_narrow=*/true},
      OutputStage(valid), output_of(valid).scale, got);
}

std::vector<Predicate> departures() {
  const std::vector<Predicate> own{
      {"int16-wrap",
       "a rescaled product saturates to 16 bits, and wraps as the zero point is added", "mismatch",
       [](const Case& valid) { return output_of(valid).zero_point != 0; }, wraps_in_16_bits},
      meeting_bounds(),
      int32_wrap(needs_more_than_32_bits, product_wraps_to)};
  return concatenate(own, binary_departures(runtimes::tflm::deep_sub_or_mul));
}

}  // namespace

Rescalings rescalings(const Case& valid) {
  return {result_shape(valid),
          each_pair_of(valid, std::multiplies{}),
          {requantizers(valid)[0]},
          OutputStage(valid)};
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

Traits traits() { return binary_traits(rescaling_traits_of<rescalings>); }

}  // namespace assay::tfl::mul
