// A case for each rule, and cases just inside them.
#include <limits>

#include "vectors/cases/values.h"
#include "vectors/derived/elementwise/recipe.h"
#include "vectors/ops/tfl/sub/families.h"

namespace assay::tfl::sub {
namespace {

Recipe short_recipe(Draw& draw) {
  Recipe recipe = ordinary_recipe(draw);
  recipe.set_length(draw.random.between(2, 5));
  recipe.activation = "NONE";
  return recipe;
}

QuantParams& each_tensor(Draw& draw, Scales& scales) {
  return *draw.each(std::array{&scales.a, &scales.b, &scales.y});
}

// The output scale at which T / D is `ratio`.
void set_output_ratio(Recipe& recipe, float ratio) {
  const float t = 2 * std::max(recipe.scales.a.scale, recipe.scales.b.scale);
  recipe.scales.y.scale = t / two_to_the(left_shift_of(recipe.type)) / ratio;
}

Case bad_operands(Draw& draw) {
  Recipe recipe = short_recipe(draw);
  const std::size_t kind = draw.digit(5);
  if (kind == 0) ++recipe.b_shape[0];
  if (kind == 1) recipe.a_shape = {recipe.b_shape[0], recipe.b_shape[0] + 1};
  if (kind == 2) recipe.a_shape = {0};
  Case test = recipe.make(draw.random);
  if (kind == 3) test.inputs[1] = Tensor(draw.type == kI32 ? kF32 : kI32, recipe.b_shape);
  if (kind == 4) test.inputs.pop_back();
  return test;
}

Case bad_type(Draw& draw) {
  Case test(*draw.op);
  test.inputs = {Tensor(draw.type, {2}), Tensor(draw.type, {2})};
  return test;
}

Case bad_quantization(Draw& draw) {
  Recipe recipe = short_recipe(draw);
  Scales& scales = recipe.scales;
  const std::size_t kind = draw.digit(7);
  QuantParams& one = each_tensor(draw, scales);
  const auto outside =
      static_cast<std::int32_t>(draw.random.one_in(2) ? draw.type.min() - 1 : draw.type.max() + 1);
  if (kind == 0) one.zero_point = draw.type == kI16 ? 1 : outside;
  if (kind == 1) one.scale = -one.scale;
  if (kind == 2) one.scale = std::numeric_limits<float>::max();
  if (kind == 3) set_output_ratio(recipe, 1);
  if (kind == 4) {
    scales.a.scale = scales.b.scale = scales.y.scale = random_scale(draw.random, -40, -33);
    recipe.activation = "RELU_N1_TO_1";
  }
  if (kind == 5) scales.b.scale = 0;
  Case test = recipe.make(draw.random);
  if (kind == 6) test.inputs[0]->quantization.reset();
  return test;
}

Case at_unsuitable_shifts(Draw& draw) {
  Recipe recipe = short_recipe(draw);
  recipe.pot_scale_int16 = true;
  recipe.scales = shifted_scales(draw.random, draw.random.between(0, 3));
  recipe.scales.y.scale *= draw.each(std::array{2.0F, 0.5F});
  return recipe.make(draw.random);
}

Case undefined(Draw& draw) {
  Recipe recipe = short_recipe(draw);
  const std::size_t kind = draw.digit(3);
  if (kind == 0) {
    recipe.scales.a.scale = recipe.scales.b.scale = recipe.scales.y.scale = two_to_the(-31);
    recipe.activation = "RELU_N1_TO_1";
  }
  if (kind == 1) recipe.scales.y.scale = 0;
  Case test = recipe.make(draw.random);
  if (kind == 2) test.outputs[0].type = kI32;
  return test;
}

// The operands are nearly equal in real terms, so that not every difference saturates.
Case amplified(Draw& draw) {
  Recipe recipe = short_recipe(draw);
  recipe.set_length(19);
  recipe.pot_scale_int16 = false;
  recipe.scales.b = {step_float(recipe.scales.a.scale, draw.random.between(-3, 3)),
                     recipe.scales.a.zero_point};
  const int exponent = draw.each(std::array{0, 1, 3, 7, 20});
  set_output_ratio(recipe, 1.001F * random_scale(draw.random, exponent, exponent));
  Case test = recipe.make(draw.random);
  for (std::size_t lane = 2; lane < test.inputs[0]->size(); ++lane)
    test.inputs[1]->set_bits(lane, test.inputs[0]->bits(lane));
  return test;
}

Case far_shifts(Draw& draw) {
  Recipe recipe = short_recipe(draw);
  recipe.pot_scale_int16 = true;
  recipe.scales = shifted_scales(draw.random, draw.each(std::array{16, 17, 31, 32}));
  return recipe.make(draw.random);
}

Case barely_valid(Draw& draw) {
  Recipe recipe = short_recipe(draw);
  Scales& scales = recipe.scales;
  const std::size_t kind = draw.digit(3);
  if (kind == 0) {
    set_output_ratio(recipe, 1);
    scales.y.scale = step_float(scales.y.scale, 1);
  } else if (kind == 1) {
    scales.a.scale = scales.b.scale = scales.y.scale = step_float(two_to_the(-31), 4);
    recipe.activation = "RELU_N1_TO_1";
  } else {
    scales.y.scale = std::numeric_limits<float>::max() / two_to_the(left_shift_of(draw.type));
    scales.a.scale = scales.y.scale * random_scale(draw.random, -1, -1);
    scales.b.scale = scales.y.scale * random_scale(draw.random, -1, -1);
  }
  return recipe.make(draw.random);
}

}  // namespace

Family unsuitable_shifts_family() {
  return {"unsuitable-shifts",
          "the power-of-two path, at scales that it cannot take",
          at_unsuitable_shifts,
          {{kI16, 8, 2}}};
}

Families domain_families() {
  const std::vector quantized{kI8, kUI8, kI16};
  return {
      {"barely-valid", "a domain check that is too strict", barely_valid,
       for_each_type(quantized, 12, 3)},
      {"bad-operands", "no check of the operands' number, types or shapes", bad_operands,
       for_each_type({kEveryType.begin(), kEveryType.end()}, 10, 5)},
      {"bad-type", "no check of the type", bad_type,
       for_each_type({ElementType::floating(kHalf), ElementType::floating(kDouble), kI1,
                      ElementType::unsigned_integer(32)},
                     1, 1)},
      {"bad-quantization", "no check of scales or zero points", bad_quantization,
       for_each_type(quantized, 21, 7)},
      unsuitable_shifts_family(),
      {"undefined", "nothing: it marks where no answer is right, and is not run", undefined,
       for_each_type(quantized, 3, 3)},
      {"amplified", "an output ratio that is taken to be below 1", amplified,
       for_each_type(quantized, 10, 0)},
      {"far-shifts", "a shift past the 16 bits of an operand", far_shifts, {{kI16, 8, 0}}},
  };
}

}  // namespace assay::tfl::sub
