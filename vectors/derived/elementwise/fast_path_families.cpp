// Families aimed at the separate loops of an optimized kernel. Each has its own copy of the
// arithmetic, so each must meet the rare values.
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "reference/core/concatenate.h"
#include "vectors/cases/values.h"
#include "vectors/derived/elementwise/rare_values.h"
#include "vectors/derived/elementwise/recipe.h"
#include "vectors/derived/elementwise/rows.h"
#include "vectors/derived/elementwise/witness_pool.h"

namespace assay::elementwise {
namespace {

constexpr std::size_t kLayouts = 10;

// A single value, a row, a column, an outer product and rank 5, each in both orders.
void lay_out_next(Draw& draw, Recipe& recipe, std::int64_t width) {
  const std::array<std::pair<Shape, Shape>, kLayouts / 2> layouts{
      {{{width}, {}},
       {{2, width}, {width}},
       {{2, width}, {2, 1}},
       {{width}, {2, 1}},
       {{2, 1, 1, 1, width}, {1, 2, 1, 1}}}};
  const bool mirrored = draw.digit(2) == 1;
  const auto& [first, second] = layouts.at(draw.digit(layouts.size()));
  recipe.a_shape = mirrored ? second : first;
  recipe.b_shape = mirrored ? first : second;
}

std::int64_t body_and_tail(Random& random) { return random.pick({3, 19, 35, 67}); }

Case broadcast_ties(Draw& draw) {
  Recipe recipe{draw.op, draw.type};
  lay_out_next(draw, recipe, body_and_tail(draw.random));
  const Witness witness = any_tie(draw);
  recipe.scales = witness.scales;
  const Operands pair = witness.operands;
  return recipe.make_from([&](std::size_t) { return pair; });
}

std::vector<Bits> corners(ElementType type, std::int64_t zero_point) {
  if (type == kF32) {
    return {0x80000000, 0, 0x7f800000, 0xff800000, 0x7fc00000, 1, 0x7f7fffff, 0x3f800000};
  }
  const std::array<std::int64_t, 5> values{type.min(), type.max(), zero_point, 1, -1};
  return {values.begin(), values.end()};
}

// Some i16 cases take the power-of-two path.
Recipe recipe_on_any_path(Draw& draw) {
  Recipe recipe = ordinary_recipe(draw);
  if (draw.type == kI16 && draw.random.one_in(2)) {
    recipe.pot_scale_int16 = true;
    recipe.scales = shifted_scales(draw.random, draw.random.between(0, 2));
  }
  return recipe;
}

// The smaller operand is one corner throughout, and the larger one runs through them all.
Case broadcast_corners(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = recipe_on_any_path(draw);
  lay_out_next(draw, recipe, random.pick({11, 19, 35, 67}));
  const bool a_is_smaller = element_count(recipe.a_shape) < element_count(recipe.b_shape);
  const std::vector<Bits> of_a = corners(draw.type, recipe.scales.a.zero_point);
  const std::vector<Bits> of_b = corners(draw.type, recipe.scales.b.zero_point);
  const std::size_t fixed = draw.digit(of_a.size());
  recipe.activation = draw.each(std::array{"NONE", "RELU", "NONE", "RELU6"});
  const std::size_t period = of_a.size() + 2;
  return recipe.make_from([&](std::size_t lane) {
    const std::vector<Bits>& running = a_is_smaller ? of_b : of_a;
    const std::size_t phase = lane % period;
    const Bits other = phase < running.size() ? running[phase] : ordinary_value(random, recipe);
    return a_is_smaller ? Operands{of_a[fixed], other} : Operands{other, of_b[fixed]};
  });
}

// A test for "any lane saturates" or "all lanes are zero" may overlook one position.
Case lone_lane(Draw& draw) {
  Recipe recipe = recipe_on_any_path(draw);
  recipe.set_length(35);
  const std::size_t position = draw.digit(35);
  const std::vector<Bits> values = corners(draw.type, 0);
  const std::size_t first = draw.type == kF32 ? 2 : 0;
  const std::size_t order = draw.digit(2);
  const Operands extreme{values[first + order], values[first + 1 - order]};
  const Operands quiet{static_cast<Bits>(recipe.scales.a.zero_point),
                       static_cast<Bits>(recipe.scales.b.zero_point)};
  return recipe.make_from([&](std::size_t lane) { return lane == position ? extreme : quiet; });
}

// Over a power of two, a scale's fraction is the multiplier's. These are where its halves carry.
Case multiplier_patterns(Draw& draw) {
  constexpr std::array<std::uint32_t, 10> kFractions{0x7fffff, 0x7fff00, 0x7ffeff, 0x000001,
                                                     0x000100, 0x0001ff, 0x000200, 0x400000,
                                                     0x400100, 0x3fffff};
  Random& random = draw.random;
  const auto patterned = std::bit_cast<float>(0x3f800000 | draw.each(kFractions));
  const float unit = two_to_the(random.between(-8, -4));
  const float lesser = unit * two_to_the(-random.between(1, 3));
  const std::array<std::array<float, 3>, 3> scales{{{lesser * patterned, unit, 2 * unit},
                                                    {unit, lesser * patterned, 2 * unit},
                                                    {unit * patterned, lesser, 2 * unit}}};
  Recipe recipe{.op = draw.op,
                .type = draw.type,
                .scales = with_zero_points(random, draw.type, draw.each(scales))};
  recipe.set_length(random.pick({19, 35}));
  return recipe.make(random);
}

Case row_counts(Draw& draw) {
  constexpr std::array kRows{6, 7, 8, 9, 12, 15, 16, 17, 31, 32, 33, 64, 65, 129, 256, 257};
  Recipe recipe = recipe_on_any_path(draw);
  const std::int64_t rows = draw.each(kRows);
  const std::int64_t width =
      rows > 33 ? draw.random.between(2, 3) : draw.random.pick({2, 3, 4, 8, 16});
  recipe.activation = "NONE";
  recipe.a_shape = {rows, width};
  recipe.b_shape = draw.digit(2) == 0 ? Shape{rows, 1} : Shape{width};
  if (draw.digit(2) == 1) std::swap(recipe.a_shape, recipe.b_shape);
  return recipe.make(draw.random);
}

// Between the longest of `lengths` and the shortest of `large`.
Case tiles(Draw& draw) {
  Recipe recipe = recipe_on_any_path(draw);
  recipe.activation = "NONE";
  recipe.set_length(draw.each(std::array{8192, 8193, 16384, 16385, 32768, 32769}));
  return recipe.make(draw.random);
}

}  // namespace

Rows fast_path_rows() {
  const std::vector<ElementType> all(kEveryType.begin(), kEveryType.end());
  const std::vector quantized{kI8, kUI8, kI16};
  return {
      {"broadcast-ties",
       "a wrong tie rule in just one of the broadcasting loops",
       broadcast_ties,
       {{kI8, 24 * kLayouts, 1}, {kUI8, 12 * kLayouts, 1}, {kI16, 12 * kLayouts, 1}},
       two_inputs},
      {"broadcast-corners",
       "a limit, a zero or a special value mishandled in one broadcasting loop",
       broadcast_corners,
       {{kI8, 20 * kLayouts, 1},
        {kUI8, 10 * kLayouts, 1},
        {kI16, 20 * kLayouts, 1},
        {kF32, 32 * kLayouts, 1},
        {kI32, 10 * kLayouts, 1},
        {kI64, 10 * kLayouts, 1}},
       two_inputs},
      {"lone-lane", "a test of a whole vector that overlooks one lane", lone_lane,
       for_each_type({kI8, kI16, kF32}, 70, 1), any_value},

      {"multiplier-patterns", "a lost carry between the halves of a multiplier",
       multiplier_patterns, for_each_type(quantized, 30, 1), own_scales},
      {"row-counts", "an unrolled loop over rows; a narrow count of rows", row_counts,
       for_each_type(concatenate(all, {kI1}), 64, 1), two_inputs},
      {"tiles", "a slip at the edge of a tile; a signed 16-bit count", tiles,
       for_each_type({kI8, kI16, kF32, kI1}, 6, 0)},
  };
}

}  // namespace assay::elementwise
