#include "reference/core/concatenate.h"
#include "reference/registry/descriptors.h"
#include "vectors/ops/tfl/sub/paths.h"
#include "vectors/cases/int8/binaries.h"
#include "vectors/cases/op_generators.h"
#include "vectors/cases/values.h"
#include "vectors/ops/tfl/sub/departures.h"
#include "vectors/ops/tfl/sub/families.h"
#include "vectors/ops/tfl/sub/oversized_shifts.h"
#include "vectors/ops/tfl/sub/recipe.h"
#include "vectors/ops/tfl/sub/reductions.h"

namespace assay::tfl::sub {
namespace {

Shape stretchable_from(Random& random, Shape shape) {
  if (random.one_in(3)) {
    shape.erase(shape.begin(), shape.begin() + random.between(0, std::ssize(shape)));
  }
  for (std::int64_t& extent : shape) extent = random.one_in(4) ? 1 : extent;
  if (!shape.empty() && random.one_in(50)) ++shape.back();
  return shape;
}

Scales any_scales(Random& random, ElementType type) {
  switch (random.below(4)) {
    case 0: return model_scales(random, type);
    case 1: return power_of_two_scales(random, type);
    case 2: return decimal_scales(random, type);
    default:
      return with_zero_points(random, type,
                              {random_scale(random, -20, 4), random_scale(random, -20, 4),
                               random_scale(random, -20, 4)});
  }
}

int8::Rescalings rescalings(const Case& valid) {
  const auto path = std::get<General>(make_plan(valid));
  const auto difference = [&](std::int64_t a, std::int64_t b) {
    return path.steps(a + path.a_zero_point, b + path.b_zero_point).difference;
  };
  const double ratio = static_cast<double>(path.y_multiplier.significand) *
                       two_to_the(path.y_multiplier.exponent - 31);
  return {result_shape(valid),
          int8::each_pair_of(valid, difference),
          {{ratio, {}}},
          {valid, scales_of(valid).y}};
}

// The other types keep their seeded lanes.
void aim(Random& random, Aim target, Case& valid) {
  if (valid.inputs[0]->type() == kI8 && std::holds_alternative<General>(make_plan(valid)))
    int8::aim_by_trial(random, target, valid, rescalings);
}

Case arbitrary(Random& random) {
  Recipe recipe = ordinary_recipe(random, random.pick(kTypes));
  const std::size_t rank = random.below(6);
  Shape shape = random_shape(random, rank, random.one_in(20) ? 0 : 1, 3);
  if (!shape.empty() && random.one_in(3)) shape.back() = ordinary_length(random);
  recipe.a_shape = stretchable_from(random, shape);
  recipe.b_shape = stretchable_from(random, shape);
  recipe.pot_scale_int16 = random.one_in(2);
  if (is_quantized(recipe.type)) recipe.scales = any_scales(random, recipe.type);
  if (random.one_in(2)) return recipe.make(random);
  return recipe.make_from([&](std::size_t) {
    return Operands{random_bits(random, recipe.type), random_bits(random, recipe.type)};
  });
}

}  // namespace

Families all_families() {
  return concatenate(shape_families(), fast_path_families(), plain_value_families(),
                     rounding_families(), quantization_families(), shortcut_families(),
                     rare_value_families(), domain_families(), margin_families());
}

OpGenerators generators() {
  return {.op = &descriptor(),
          .families = all_families(),
          .arbitrary = arbitrary,
          .predicates = concatenate(departures(), oversized_shifts()),
          .reductions = reductions,
          .aim = aim};
}

}  // namespace assay::tfl::sub
