// Families aimed at scales, zero points, saturation and quantized activation bounds.
#include <algorithm>

#include "reference/numeric/scale_exponent.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/values.h"
#include "vectors/derived/elementwise/aim.h"
#include "vectors/derived/elementwise/recipe.h"
#include "vectors/derived/elementwise/rows.h"

namespace assay::elementwise {
namespace {

Case at_its_bounds(Random& random, const Recipe& recipe) {
  Case test = recipe.make(random);
  aim(random, Aim::bounds, test);
  return test;
}

Case saturation(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = ordinary_recipe(draw);
  recipe.activation = "NONE";
  if (draw.digit(2) == 0) {
    recipe.scales.y.scale /= random.pick({2.0F, 4.0F});
    return at_its_bounds(random, recipe);
  }
  // Far past the limits, where a narrow intermediate wraps.
  recipe.scales.y.scale /= two_to_the(random.between(2, draw.type == kI16 ? 12 : 17));
  sometimes_scalar(random, recipe);
  return recipe.make(random);
}

Case zero_point_limits(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = ordinary_recipe(draw);
  const std::array<std::int64_t, 3> choices{draw.type.min(), draw.type.max(),
                                            draw.type.min() + 128};
  for (QuantParams* params : {&recipe.scales.a, &recipe.scales.b, &recipe.scales.y}) {
    params->zero_point = draw.type == kI16 ? 0 : static_cast<std::int32_t>(draw.each(choices));
  }
  if (random.one_in(2)) recipe.scales.b.scale = recipe.scales.a.scale;
  recipe.scales.y.scale *= 2;
  const auto value = [&]() -> Bits {
    return random.one_in(3) ? random_bits(random, draw.type) : near_a_limit(random, draw.type);
  };
  return recipe.make_from([&](std::size_t) { return Operands{value(), value()}; });
}

// Kernels take short cuts when parameters coincide, and sometimes test too few of them.
Case equal_parameters(Draw& draw) {
  Recipe recipe = ordinary_recipe(draw);
  Scales& scales = recipe.scales;
  const std::size_t pattern = 31 - draw.digit(32);
  if ((pattern & 1) != 0) scales.b.scale = scales.a.scale;
  if ((pattern & 2) != 0) scales.y.scale = draw.random.one_in(2) ? scales.a.scale : scales.b.scale;
  if ((pattern & 4) != 0) scales.b.zero_point = scales.a.zero_point;
  if ((pattern & 8) != 0) scales.y.zero_point = scales.a.zero_point;
  if ((pattern & 16) == 0) draw.random.pick({&scales.a, &scales.b, &scales.y})->zero_point = 0;
  if (draw.digit(3) == 2) scales.b.scale = step_float(scales.b.scale, draw.random.between(-3, 3));
  sometimes_scalar(draw.random, recipe);
  return recipe.make(draw.random);
}

Case activation_bounds(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = ordinary_recipe(draw);
  recipe.activation = kActivations[1 + draw.digit(3)];
  // A scale at which the bound is a whole number of steps and a half, or one place from that.
  const float bound = recipe.activation == "RELU6" ? 6 : 1;
  const std::int64_t steps =
      random.between(0, random.pick({3, 100, draw.type == kI16 ? 30000 : 300}));
  const float tie = bound / (static_cast<float>(steps) + 0.5F);
  const float scale = draw.digit(4) == 3 ? tie * random_scale(random, 0, 0)
                                         : step_float(tie, random.pick({0, 0, -1, 1}));
  recipe.scales = with_zero_points(
      random, draw.type,
      {scale * random_scale(random, -2, -1), scale * random_scale(random, 0, 0), scale});
  return at_its_bounds(random, recipe);
}

// The operands lie within `reach` of their zero points.
Case at_a_ratio(Draw& draw, int exponent, std::int64_t reach) {
  Recipe recipe = ordinary_recipe(draw);
  recipe.activation = "NONE";
  recipe.set_length(35);
  const auto near = [&](const QuantParams& own) -> Bits {
    return std::clamp(own.zero_point + draw.random.between(-reach, reach), draw.type.min(),
                      draw.type.max());
  };
  Case test = recipe.make_from(
      [&](std::size_t) { return Operands{near(recipe.scales.a), near(recipe.scales.b)}; });
  test.inputs[0]->set_integer(0, recipe.scales.a.zero_point);
  const float ratio = random_scale(draw.random, exponent, exponent);
  test.inputs[0]->quantization->scales[0] *= static_cast<float>(ratio / recorded_ratios(test)[0]);
  return test;
}

Case every_shift(Draw& draw) {
  const int exponent = 5 - static_cast<int>(draw.digit(draw.type == kI16 ? 36 : 24));
  const int result_bits = draw.type.width() - 1;
  const int inputs = static_cast<int>(draw.op->declared->inputs.size());
  return at_a_ratio(
      draw, exponent,
      std::int64_t{1} << std::clamp((result_bits - exponent) / inputs, 1, result_bits));
}

Case past_32_bits(Draw& draw) {
  return at_a_ratio(draw, draw.each(std::array{25, 29, 30, 40, 18}), draw.type.max());
}

Case with_an_axis(Draw& draw) {
  Recipe recipe = ordinary_recipe(draw);
  recipe.a_shape = recipe.b_shape = random_shape(draw.random, 1 + draw.digit(4), 2, 5);
  Case test = recipe.make(draw.random);
  const bool is_of_input = usual_form(*draw.op, draw.type).slots[0].coding == Slot::axis_scales;
  (is_of_input ? test.inputs[0]->quantization : test.outputs[0].quantization) =
      int8::per_axis(draw.random, recipe.a_shape);
  aim(draw.random, Aim::ties, test);
  return test;
}

}  // namespace

Rows quantization_rows() {
  const auto shares = [](std::size_t standard, std::size_t smoke) {
    return std::vector<Family::Share>{
        {kI8, standard, smoke}, {kUI8, standard / 2, smoke / 2}, {kI16, standard / 2, smoke / 2}};
  };
  return {
      {"every-shift", "any other rounding, at each shift", every_shift, shares(216, 0), one_ratio},
      {"overflow", "a shift that wraps in 32 bits", past_32_bits, {{kI8, 60, 0}}, one_ratio},
      {"per-axis", "one scale for all, or the scale of a wrong axis", with_an_axis,
       for_each_type({kI8, kF32}, 96, 1), axis_scales},

      {"saturation", "clamping to -127, a wrap in a narrow intermediate", saturation,
       shares(300, 4), own_scales},
      {"zero-point-limits", "an offset with the wrong sign, or too few bits", zero_point_limits,
       shares(216, 6), own_scales},
      {"equal-parameters", "a short cut for equal scales or zero points that tests too little",
       equal_parameters, shares(384, 8), own_scales},
      {"quantized-bounds", "activation bounds rounded to even, truncated or divided in float64",
       activation_bounds, shares(600, 12), an_activation},

  };
}

}  // namespace assay::elementwise
