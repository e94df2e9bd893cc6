// Families aimed at scales, zero points, saturation and quantized activation bounds.
#include <algorithm>

#include "reference/numeric/scale_exponent.h"
#include "vectors/cases/values.h"
#include "vectors/ops/tfl/sub/families.h"
#include "vectors/ops/tfl/sub/recipe.h"

namespace assay::tfl::sub {
namespace {

std::int64_t near_a_limit(Random& random, ElementType type) {
  const std::int64_t inward = random.pick({0, 0, 0, 1, 2});
  return random.one_in(2) ? type.min() + inward : type.max() - inward;
}

// Operands whose results lie within a few steps of `low` or `high`, as far as b can bring that
// about.
Case aimed_at(Random& random, const Recipe& recipe, std::int64_t low, std::int64_t high) {
  const ElementType type = recipe.type;
  const General path = *general_path(type, recipe.scales);
  return recipe.make_from([&](std::size_t) {
    const std::int64_t bound = random.one_in(2) ? low : high;
    const std::int64_t target = bound + random.between(-2, 2);
    const std::int64_t a = random.between(type.min(), type.max());
    std::int64_t b = type.min();
    for (std::int64_t step = (type.max() - type.min() + 1) / 2; step > 0; step /= 2) {
      if (path.steps(a, b + step).unclamped >= target) b += step;
    }
    return Operands{static_cast<Bits>(a), static_cast<Bits>(b)};
  });
}

Case model_like(Draw& draw) {
  Recipe recipe = ordinary_recipe(draw.random, draw.type);
  // For i16 the flag asks for a path that these scales almost never allow.
  recipe.pot_scale_int16 = !scale_exponent(recipe.scales.y.scale) && draw.random.one_in(2);
  return recipe.make(draw.random);
}

Case saturation(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = ordinary_recipe(random, draw.type);
  recipe.activation = "NONE";
  if (draw.digit(2) == 0) {
    recipe.scales.y.scale /= random.pick({2.0F, 4.0F});
    return aimed_at(random, recipe, draw.type.min(), draw.type.max());
  }
  // Far past the limits, where a narrow intermediate wraps.
  recipe.scales.y.scale /= two_to_the(random.between(2, left_shift_of(draw.type) - 3));
  sometimes_scalar(random, recipe);
  return recipe.make(random);
}

Case zero_point_limits(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = ordinary_recipe(random, draw.type);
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
  Recipe recipe = ordinary_recipe(draw.random, draw.type);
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
  Recipe recipe = ordinary_recipe(random, draw.type);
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
  const auto path = std::get<General>(make_plan(recipe.blank()));
  return aimed_at(random, recipe, path.low, path.high);
}

// One input's scale falls away from the other's, down to where its multiplier becomes zero.
Case input_ratio(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = ordinary_recipe(random, draw.type);
  Scales& scales = recipe.scales;
  const auto gap = static_cast<std::int64_t>(draw.digit(40) * 7 % 40);
  const bool a_is_smaller = random.one_in(2);
  const float larger = a_is_smaller ? scales.b.scale : scales.a.scale;
  (a_is_smaller ? scales.a : scales.b).scale =
      larger * random_scale(random, -1, -1) / two_to_the(gap);
  // A fine output shows the small operand wherever the other is at its zero point.
  const std::int64_t finer =
      random.one_in(2) ? std::min<std::int64_t>(gap, left_shift_of(draw.type) - 2) : 0;
  scales.y.scale = larger * random_scale(random, 0, 0) / two_to_the(finer);
  recipe.activation = "NONE";
  return recipe.make_from([&](std::size_t) {
    Operands pair{random_bits(random, draw.type), random_bits(random, draw.type)};
    if (finer > 0 && !random.one_in(4)) {
      (a_is_smaller ? pair.b : pair.a) = (a_is_smaller ? scales.b : scales.a).zero_point;
    }
    return pair;
  });
}

// Every output shift, from none to past 31.
Case output_ratio(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = ordinary_recipe(random, draw.type);
  recipe.activation = "NONE";
  Scales& scales = recipe.scales;
  const auto shift = static_cast<std::int64_t>(draw.digit(36) * 7 % 36);
  // Nearly equal terms cancel, and leave a result that even a fine output can hold.
  const float larger = scales.a.scale;
  scales.b.scale = larger * (1 - random_scale(random, -1, -1) /
                                     two_to_the(std::max<std::int64_t>(18 - shift, 1)));
  const float above_one = random.one_in(4) ? 2 : step_float(1, random.between(1, (1 << 23) - 1));
  scales.y.scale = step_float(larger * above_one * two_to_the(shift + 1 - left_shift_of(draw.type)),
                              above_one == 2 ? 0 : 1);
  return recipe.make_from([&](std::size_t) {
    const std::int64_t a = random.between(draw.type.min(), draw.type.max());
    const std::int64_t matching = a - scales.a.zero_point + scales.b.zero_point;
    const std::int64_t b = random.one_in(4) ? near_a_limit(random, draw.type) : matching;
    return Operands{static_cast<Bits>(a),
                    static_cast<Bits>(std::clamp(b, draw.type.min(), draw.type.max()))};
  });
}

Case extreme_scales(Draw& draw) {
  Recipe recipe = ordinary_recipe(draw.random, draw.type);
  recipe.activation = draw.random.pick({"NONE", "RELU"});
  const float factor = two_to_the(draw.each(std::array{-122, 100, -60, 60, -110, 30}));
  for (QuantParams* params : {&recipe.scales.a, &recipe.scales.b, &recipe.scales.y})
    params->scale *= factor;
  return recipe.make(draw.random);
}

// One scale sits on the edge of counting as a power of two. Large operands tell the paths apart.
Case power_of_two_window(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = ordinary_recipe(random, kI16);
  recipe.pot_scale_int16 = true;
  recipe.scales = shifted_scales(random, random.between(0, 3));
  const bool inside = draw.digit(2) == 0;
  const bool above = draw.digit(2) == 0;
  float& scale = draw.each(std::array{&recipe.scales.y, &recipe.scales.a, &recipe.scales.b})->scale;
  const ScaleWindow window = scale_window(*scale_exponent(scale));
  // The last place of the edge depends on the math library, so only a few cases sit right on it.
  const std::int64_t margin = draw.digit(4) == 3 ? 0 : random.between(64, 2000);
  const std::int64_t outward = inside ? -margin : margin + 1;
  scale = above ? step_float(window.greatest, outward) : step_float(window.least, -outward);
  return recipe.make(random);
}

}  // namespace

Families quantization_families() {
  const auto shares = [](std::size_t standard, std::size_t smoke) {
    return std::vector<Family::Share>{
        {kI8, standard, smoke}, {kUI8, standard / 2, smoke / 2}, {kI16, standard / 2, smoke / 2}};
  };
  return {
      {"model-scales", "a wrong formula, at scales like a real model's", model_like,
       shares(400, 4)},
      {"saturation", "clamping to -127, a wrap in a narrow intermediate", saturation,
       shares(300, 4)},
      {"zero-point-limits", "an offset with the wrong sign, or too few bits", zero_point_limits,
       shares(216, 6)},
      {"equal-parameters", "a short cut for equal scales or zero points that tests too little",
       equal_parameters, shares(384, 8)},
      {"quantized-bounds", "activation bounds rounded to even, truncated or divided in float64",
       activation_bounds, shares(600, 12)},
      {"input-ratio", "long shifts of one operand; a multiplier that should be zero", input_ratio,
       shares(320, 6)},
      {"output-ratio", "an output shift of 0, of 31, or beyond", output_ratio, shares(288, 6)},
      {"extreme-scales", "scale arithmetic that overflows or flushes subnormals", extreme_scales,
       shares(60, 4)},
      {"power-of-two-window",
       "an exact or looser test for a power of two; an ignored flag",
       power_of_two_window,
       {{kI16, 288, 12}}},
  };
}

}  // namespace assay::tfl::sub
