// Families that put rare values where they are rarer still: together, in long rows, in sequence.
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "vectors/cases/values.h"
#include "vectors/derived/elementwise/rare_values.h"
#include "vectors/derived/elementwise/recipe.h"
#include "vectors/derived/elementwise/rows.h"

namespace assay::elementwise {
namespace {

constexpr Bits kSignBit = 0x80000000;

// Every pair of extreme values, in runs, under every pair of extreme zero points.
Case range_corners(Draw& draw) {
  Random& random = draw.random;
  const ElementType type = draw.type;
  Recipe recipe{.op = draw.op, .type = type, .scales = model_scales(random, type)};
  if (type != kI16) {
    const std::array zero_points{type.min(), type.max(), type.min() + 128};
    recipe.scales.b.zero_point = static_cast<std::int32_t>(draw.each(zero_points));
    recipe.scales.a.zero_point = static_cast<std::int32_t>(draw.each(zero_points));
  }
  // The smaller the other's scale, the more surely a slip in one operand reaches the result.
  recipe.scales.a.scale *= draw.each(std::array{32.0F, 1.0F, 1.0F / 32});
  fit_output(random, type, recipe.scales);
  const std::size_t run = draw.each(std::array<std::size_t, 4>{4, 1, 16, 2});
  recipe.set_length(static_cast<std::int64_t>(16 * run + 3));
  const bool broadcasts = run == 2;
  if (broadcasts) recipe.b_shape = {4, 1};
  if (broadcasts && random.one_in(2)) std::swap(recipe.a_shape, recipe.b_shape);
  const std::array values{type.min(), type.max(), type.min() + 1, type.max() - 1};
  return recipe.make_from([&](std::size_t lane) {
    const std::size_t of_a = broadcasts ? lane : lane / run;
    const std::size_t of_b = broadcasts ? lane : lane / run / 4;
    return Operands{static_cast<Bits>(values[of_a % 4]), static_cast<Bits>(values[of_b % 4])};
  });
}

// Special values, subnormal differences and ties.
Operands rare_float_pair(Random& random, const Recipe& recipe) {
  static const std::vector<Bits> specials = special_floats(kSingle);
  const Bits ordinary = ordinary_value(random, recipe);
  const Bits half_ulp = (ordinary & 0x7f800000) - (Bits{24} << 23);
  switch (random.below(5)) {
    case 0: return {random.pick(specials), random.pick(specials)};
    case 1: return {random.next() & 0x80ffffff, random.next() & 0x80ffffff};
    case 2: return {ordinary, random.one_in(2) ? half_ulp : half_ulp | kSignBit};
    case 3: return {ordinary, ordinary + random.between(-2, 2)};
    default: return {random.pick(specials), ordinary};
  }
}

Case long_rows(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe{draw.op, draw.type};
  const std::int64_t length = draw.each(std::array{1043, 4115});
  const std::size_t layout = draw.each(std::array<std::size_t, 3>{0, 2, 3});
  Operands tie{};
  if (is_quantized(draw.type)) {
    const Witness witness = any_tie(draw);
    recipe.scales = witness.scales;
    tie = witness.operands;
  } else {
    recipe.activation = draw.each(kActivations);
  }
  // Cases past the first round are longer still.
  lay_out(recipe, static_cast<Pairing>(layout / 2), layout % 2 == 1,
          draw.rest > 0 ? 8 * length : length);
  const std::vector<Bits> of_a = rare_values(draw.type, recipe.scales.a.zero_point);
  const std::vector<Bits> of_b = rare_values(draw.type, recipe.scales.b.zero_point);
  return recipe.make_from([&](std::size_t lane) {
    if (draw.type == kF32) return rare_float_pair(random, recipe);
    return lane % 3 == 0 ? tie : Operands{random.pick(of_a), random.pick(of_b)};
  });
}

// Values that a careless comparison takes for the one before.
std::vector<Bits> near_repeats(Random& random, const Recipe& recipe) {
  const Bits x = ordinary_value(random, recipe);
  if (recipe.type == kF32) {
    return {0, kSignBit, 0, 1, x, x, x ^ kSignBit, 0x7fc00000, x, x + 1, 0x7f800000, 0xff800000};
  }
  const int width = recipe.type.width();
  return {0, x, x, x ^ Bits{1} << (width - 1), x, x ^ Bits{1} << width / 2, x, -x, x, x + 1, 0};
}

// Every row of the larger operand is the same, so only the broadcast values tell them apart.
Case neighbouring_scalars(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = unsaturated_recipe(draw);
  const bool mirrored = draw.digit(2) == 1;
  const std::int64_t width = draw.each(std::array{2, 5, 19, 35});
  const std::vector<Bits> scalars = near_repeats(random, recipe);
  const auto rows = static_cast<std::int64_t>(scalars.size());
  recipe.a_shape = {draw.digit(2) == 0 ? rows : 1, width};
  recipe.b_shape = {rows, 1};
  if (mirrored) std::swap(recipe.a_shape, recipe.b_shape);
  std::vector<Bits> row(width);
  const std::vector<Bits> rare = rare_values(draw.type, 0);
  for (std::size_t lane = 0; lane < row.size(); ++lane) {
    row[lane] = lane % 4 < 2 ? rare[lane % 4] : ordinary_value(random, recipe);
  }
  return recipe.make_from([&](std::size_t lane) {
    const Bits along = row[lane % row.size()];
    const Bits scalar = scalars[lane % scalars.size()];
    return mirrored ? Operands{scalar, along} : Operands{along, scalar};
  });
}

}  // namespace

Rows rare_value_rows() {
  const std::vector<ElementType> all(kEveryType.begin(), kEveryType.end());
  return {
      {"range-corners",
       "too few bits where extreme values meet extreme zero points",
       range_corners,
       {{kI8, 108, 1}, {kUI8, 108, 1}, {kI16, 48, 1}}},
      {"long-rows",
       "a path for long rows that mishandles ties or special values",
       long_rows,
       {{kI8, 26, 0}, {kUI8, 12, 0}, {kI16, 24, 0}, {kF32, 26, 0}, {kI32, 6, 0}, {kI64, 2, 0}},
       any_value},
      {"neighbouring-scalars", "work reused for a broadcast value that only resembles the last",
       neighbouring_scalars, for_each_type(all, 16, 1), two_inputs},
  };
}

}  // namespace assay::elementwise
