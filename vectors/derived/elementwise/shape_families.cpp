// Families aimed at loops and addressing.
#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "vectors/cases/values.h"
#include "vectors/derived/elementwise/recipe.h"
#include "vectors/derived/elementwise/rows.h"

namespace assay::elementwise {
namespace {

enum class Axis { both, a_stretches, b_stretches, unit };

// A clamp would hide a lane read from the wrong place, so most of these cases have none.
Recipe shapeless_recipe(Draw& draw) {
  Recipe recipe = ordinary_recipe(draw);
  if (draw.random.one_in(2)) recipe.activation = "NONE";
  if (draw.type == kI16 && draw.random.one_in(3)) {
    recipe.pot_scale_int16 = true;
    recipe.scales = shifted_scales(draw.random, draw.random.between(1, 3));
  }
  recipe.a_shape = recipe.b_shape = {};
  return recipe;
}

void add_axis(Recipe& recipe, Axis axis, std::int64_t extent) {
  recipe.a_shape.push_back(axis == Axis::both || axis == Axis::b_stretches ? extent : 1);
  recipe.b_shape.push_back(axis == Axis::both || axis == Axis::a_stretches ? extent : 1);
}

Axis any_axis(Random& random) { return static_cast<Axis>(random.below(3)); }

Case lengths(Draw& draw) {
  Recipe recipe = shapeless_recipe(draw);
  const std::int64_t length = row_length(draw.digit(kRowLengths));
  add_axis(recipe, static_cast<Axis>(draw.digit(3)), length);
  return recipe.make(draw.random);
}

Case ranks(Draw& draw) {
  Recipe recipe = shapeless_recipe(draw);
  const std::size_t rank = draw.digit(7);
  recipe.a_shape = recipe.b_shape = random_shape(draw.random, rank, 1, rank > 4 ? 3 : 4);
  return recipe.make(draw.random);
}

// Counts through the 3 patterns of rank 1, the 9 of rank 2, and so on.
Case broadcast_patterns(Draw& draw) {
  std::size_t rank = 1;
  for (std::size_t patterns = 3; draw.rest >= patterns; patterns *= 3, ++rank)
    draw.rest -= patterns;
  Recipe recipe = shapeless_recipe(draw);
  for (std::size_t axis = 0; axis < rank; ++axis) {
    add_axis(recipe, static_cast<Axis>(draw.digit(3)), draw.random.between(2, rank > 3 ? 3 : 5));
  }
  return recipe.make(draw.random);
}

// Every pair of ranks, with axes of extent 1 in both operands between the others.
Case unequal_ranks(Draw& draw) {
  Recipe recipe = shapeless_recipe(draw);
  const std::size_t pair = draw.digit(49) * 10 % 49;
  const std::size_t a_rank = pair / 7;
  const std::size_t b_rank = pair % 7;
  for (std::size_t axis = 0; axis < std::max(a_rank, b_rank); ++axis) {
    const auto kind = static_cast<Axis>(draw.random.below(4));
    add_axis(recipe, kind, draw.random.between(2, 3));
  }
  recipe.a_shape.erase(recipe.a_shape.begin(),
                       recipe.a_shape.end() - static_cast<std::ptrdiff_t>(a_rank));
  recipe.b_shape.erase(recipe.b_shape.begin(),
                       recipe.b_shape.end() - static_cast<std::ptrdiff_t>(b_rank));
  return recipe.make(draw.random);
}

Case broadcast_rows(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = shapeless_recipe(draw);
  const std::size_t inner = draw.digit(3);
  const std::size_t outer = (inner + 1 + draw.digit(2)) % 3;
  if (random.one_in(2)) add_axis(recipe, any_axis(random), 2);
  add_axis(recipe, static_cast<Axis>(outer), random.between(2, 3));
  const std::int64_t width = random.pick({4, 8, 16, 32, 64});
  add_axis(recipe, static_cast<Axis>(inner), width + random.between(-1, 1));
  return recipe.make(random);
}

Case high_rank(Draw& draw) {
  Recipe recipe = shapeless_recipe(draw);
  const bool alternates = draw.digit(2) == 1;
  const std::size_t rank = 7 + draw.digit(2);
  for (std::size_t axis = 0; axis < rank; ++axis) {
    add_axis(recipe, static_cast<Axis>(alternates ? 1 + axis % 2 : draw.random.below(4)), 2);
  }
  return recipe.make(draw.random);
}

Case empty(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = shapeless_recipe(draw);
  const auto kind = static_cast<Axis>(draw.digit(3));
  const std::size_t rank = 1 + draw.digit(4);
  const std::size_t zero_axis = random.below(rank);
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const Axis other = any_axis(random);
    add_axis(recipe, axis == zero_axis ? kind : other,
             axis == zero_axis ? 0 : random.between(1, 3));
  }
  return recipe.make(random);
}

// Past what 8 and 16 bits can count, in each loop.
Case large(Draw& draw) {
  static const std::vector<std::pair<Shape, Shape>> shapes{
      {{70001}, {70001}},       {{}, {66000}},          {{1, 56, 56, 24}, {24}},
      {{33000, 1}, {33000, 2}}, {{300, 1}, {1, 257}},   {{1, 40, 40, 48}, {1, 40, 40, 1}},
      {{2, 66000}, {66000}},    {{66000, 1, 1}, {1, 2}}};
  Recipe recipe = shapeless_recipe(draw);
  std::tie(recipe.a_shape, recipe.b_shape) = draw.each(shapes);
  if (draw.random.one_in(2)) std::swap(recipe.a_shape, recipe.b_shape);
  return recipe.make(draw.random);
}

// Each round has every remainder modulo 64. Those of equal shapes together have all modulo 256.
Case long_remainders(Draw& draw) {
  constexpr std::array<std::pair<std::int64_t, Axis>, 6> kRounds{{{128, Axis::both},
                                                                  {320, Axis::both},
                                                                  {192, Axis::b_stretches},
                                                                  {256, Axis::a_stretches},
                                                                  {448, Axis::both},
                                                                  {512, Axis::both}}};
  Recipe recipe = shapeless_recipe(draw);
  const auto remainder = static_cast<std::int64_t>(1 + draw.digit(64));
  const auto [blocks, axis] = draw.each(kRounds);
  add_axis(recipe, axis, blocks + remainder);
  return recipe.make(draw.random);
}

// Counts through the patterns of 2, 3 and 4 runs, with each run in turn past what 8 bits can count.
Case long_run(Draw& draw) {
  std::size_t runs = 2;
  for (std::size_t patterns = 6; draw.rest >= patterns * runs; patterns *= 2, ++runs) {
    draw.rest -= patterns * runs;
  }
  Recipe recipe = shapeless_recipe(draw);
  recipe.activation = "NONE";
  const std::size_t position = draw.digit(runs);
  std::size_t kind = draw.digit(3);
  for (std::size_t axis = 0; axis < runs; ++axis) {
    if (axis > 0) kind = (kind + 1 + draw.digit(2)) % 3;
    add_axis(recipe, static_cast<Axis>(kind), axis == position ? draw.random.between(257, 261) : 2);
  }
  return recipe.make(draw.random);
}

// A column and a row of one digit each, so that the case is short as text.
Case wide_table(Draw& draw) {
  Recipe recipe = shapeless_recipe(draw);
  recipe.activation = "NONE";
  recipe.a_shape = {256 + static_cast<std::int64_t>(draw.digit(2)), 1};
  recipe.b_shape = {256};
  return recipe.make_from([](std::size_t lane) { return Operands{5 + lane % 5, lane % 3}; });
}

}  // namespace

Rows shape_rows() {
  std::vector<ElementType> all(kEveryType.begin(), kEveryType.end());
  all.push_back(kI1);
  constexpr std::size_t kToRank5 = 3 + 9 + 27 + 81 + 243;
  constexpr std::size_t kToRank6 = kToRank5 + 729;
  return {
      {"lengths", "a wrong tail, at every length around the vector widths", lengths,
       for_each_type(all, 3 * kRowLengths, 2)},
      {"ranks", "a rank taken for granted; scalars", ranks, for_each_type(all, 70, 5)},
      {"broadcast",
       "swapped operands or scales, a wrong stride: every pattern in both orders",
       broadcast_patterns,
       {{kI8, kToRank6, 12},
        {kUI8, kToRank5, 3},
        {kI16, kToRank5, 3},
        {kF32, kToRank6, 12},
        {kI32, kToRank5, 3},
        {kI64, kToRank5, 3},
        {kI1, kToRank6, 0}},
       two_inputs},
      {"unequal-ranks", "aligning on the left; axes of extent 1 merged wrongly", unequal_ranks,
       for_each_type(all, 196, 3), two_inputs},
      {"broadcast-rows", "a tail that runs into the next row", broadcast_rows,
       for_each_type(all, 180, 1), two_inputs},
      {"high-rank", "a fixed number of loops: ranks 7 and 8, with up to 8 runs", high_rank,
       for_each_type(all, 24, 2)},
      {"empty", "a loop that always runs once", empty, for_each_type(all, 36, 3)},
      {"large", "a narrow counter or offset; a blocked loop", large, for_each_type(all, 8, 0)},
      {"wide-table",
       "a 16-bit count of results, which each operand alone would fit",
       wide_table,
       {{kI32, 2, 1}},
       two_inputs},
      {"long-remainders",
       "a wrong tail after a loop that is unrolled for long rows",
       long_remainders,
       {{kI8, 384, 1},
        {kUI8, 64, 0},
        {kI16, 256, 0},
        {kF32, 256, 0},
        {kI32, 64, 0},
        {kI1, 128, 0}}},
      {"long-run",
       "an 8-bit counter in any one loop of any broadcast pattern",
       long_run,
       {{kI8, 144, 0},
        {kUI8, 48, 0},
        {kI16, 48, 0},
        {kF32, 48, 0},
        {kI32, 12, 0},
        {kI64, 12, 0},
        {kI1, 144, 0}},
       two_inputs},
  };
}

}  // namespace assay::elementwise
