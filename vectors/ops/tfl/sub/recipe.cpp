#include "vectors/ops/tfl/sub/recipe.h"

#include <bit>

#include "reference/registry/descriptors.h"
#include "vectors/cases/values.h"

namespace assay::tfl::sub {

Case Recipe::blank() const {
  const auto quantization = [&](QuantParams params) -> std::optional<Quantization> {
    if (!is_quantized(type)) return std::nullopt;
    return Quantization::per_tensor(params.scale, params.zero_point);
  };
  Case test(descriptor());
  test.attributes.set("activation", std::string(activation));
  test.attributes.set("pot_scale_int16", pot_scale_int16);
  test.inputs.emplace_back(Tensor(type, a_shape, quantization(scales.a)));
  test.inputs.emplace_back(Tensor(type, b_shape, quantization(scales.b)));
  if (is_quantized(type)) test.outputs.push_back({type, quantization(scales.y)});
  return test;
}

Case Recipe::make(Random& random) const {
  return make_from([&](std::size_t) {
    return Operands{ordinary_value(random, *this), ordinary_value(random, *this)};
  });
}

Recipe ordinary_recipe(Random& random, ElementType type) {
  Recipe recipe{type};
  recipe.set_length(ordinary_length(random));
  if (is_quantized(type)) recipe.scales = model_scales(random, type);
  if (random.one_in(3)) recipe.activation = kActivations[1 + random.below(3)];
  return recipe;
}

std::int64_t ordinary_length(Random& random) {
  return random.between(1, random.pick({4, 20, 40, 80}));
}

void sometimes_scalar(Random& random, Recipe& recipe) {
  if (!random.one_in(3)) return;
  Shape& scalar = random.one_in(2) ? recipe.a_shape : recipe.b_shape;
  scalar.assign(random.below(2), 1);
}

Bits ordinary_value(Random& random, const Recipe& recipe) {
  const bool bounded = recipe.activation != "NONE";
  if (recipe.type == kF32) {
    const float magnitude = bounded ? random_scale(random, -3, 1) : random_scale(random, -8, 8);
    return std::bit_cast<std::uint32_t>(random.one_in(2) ? magnitude : -magnitude);
  }
  if (is_quantized(recipe.type)) return random_bits(random, recipe.type);
  if (bounded && !random.one_in(8)) return random.between(-4, 4);
  // Halved, so that only the family meant for it overflows.
  return random.between(recipe.type.min() / 2, recipe.type.max() / 2);
}

Scales with_zero_points(Random& random, ElementType type, std::array<float, 3> scales) {
  const auto params = [&](float scale, std::int64_t spread) {
    if (type == kI16) return QuantParams{scale, 0};
    const std::int64_t middle = type.min() + 128;
    return QuantParams{scale,
                       static_cast<std::int32_t>(middle + random.between(-spread, spread - 1))};
  };
  // Far from the middle, half of the results would saturate and show nothing.
  const std::int64_t spread = random.one_in(4) ? 128 : 32;
  return {params(scales[0], spread), params(scales[1], spread), params(scales[2], spread)};
}

Scales model_scales(Random& random, ElementType type) {
  const auto base = static_cast<int>(random.between(-8, -4)) - (type == kI16 ? 8 : 0);
  return with_zero_points(
      random, type,
      {random_scale(random, base - 1, base), random_scale(random, base - 1, base),
       random_scale(random, base, base + 1)});
}

Scales power_of_two_scales(Random& random, ElementType type) {
  const std::int64_t output = random.between(-8, 1);
  return with_zero_points(random, type,
                          {two_to_the(output - random.between(0, 3)),
                           two_to_the(output - random.between(1, 3)), two_to_the(output)});
}

Scales decimal_scales(Random& random, ElementType type) {
  const float denominator = random.pick({10.0F, 100.0F, 1000.0F});
  const auto decimal = [&](std::int64_t numerator) {
    return static_cast<float>(numerator) / denominator;
  };
  // An even output numerator makes exact halves common.
  const std::int64_t output = 2 * random.between(1, 6);
  return with_zero_points(
      random, type,
      {decimal(random.between(1, output)), decimal(random.between(1, output)), decimal(output)});
}

Scales shifted_scales(Random& random, std::int64_t shift) {
  const std::int64_t output = random.between(-15, -2);
  Scales scales{{two_to_the(output - shift)}, {two_to_the(output)}, {two_to_the(output)}};
  if (random.one_in(2)) std::swap(scales.a, scales.b);
  return scales;
}

}  // namespace assay::tfl::sub
