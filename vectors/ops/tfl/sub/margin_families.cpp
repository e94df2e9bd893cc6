// Where a kernel's own bounds and error margins would run out.
#include <array>

#include "vectors/cases/values.h"
#include "vectors/ops/tfl/sub/families.h"
#include "vectors/ops/tfl/sub/recipe.h"

namespace assay::tfl::sub {
namespace {

// A kernel may size its accumulator by (s1 + s2) / so, which the widest operands then fill.
Case ratio_sums(Draw& draw) {
  const float power = two_to_the(static_cast<std::int64_t>(draw.digit(10)));
  const float sum = power * draw.each(std::array{1.0125F, 0.9875F, 1.0F, 1.3F});
  const float share = draw.each(std::array{0.5F, 0.125F, 0.875F});
  const auto least = static_cast<std::int32_t>(draw.type.min());
  const auto greatest = static_cast<std::int32_t>(draw.type.max());
  const bool is_mirrored = draw.digit(2) == 1;
  Recipe recipe{draw.type};
  recipe.set_length(67);
  recipe.scales = {{sum * share, is_mirrored ? greatest : least},
                   {sum - sum * share, is_mirrored ? least : greatest},
                   {1, (least + greatest + 1) / 2}};
  return recipe.make_from([&](std::size_t lane) {
    return Operands{static_cast<Bits>(lane % 2 == 0 ? greatest : least),
                    static_cast<Bits>(lane / 2 % 2 == 0 ? least : greatest)};
  });
}

// Each lies within 2^-14 of a tie. A search finds one in about a million sets of scales.
Case narrow_misses(Draw& draw) {
  struct Miss {
    Scales scales;
    Operands operands;
  };
  const Miss miss = draw.each(std::array{
      Miss{{{0.211666122F, 112}, {0.424110025F, 112}, {0.125258997F, 3}}, {126, 115}},
      Miss{{{0.665121257F, 112}, {0.00233262405F, -112}, {0.170264587F, -16}}, {109, 128}}});
  Recipe recipe{.type = draw.type, .scales = miss.scales};
  recipe.set_length(draw.each(std::array{1, 65}));
  return recipe.make_from([&](std::size_t) { return miss.operands; });
}

// A kernel must drop the axes of extent 1, or its loops run out.
Case many_axes(Draw& draw) {
  const auto rank = draw.each(std::array<std::size_t, 6>{9, 16, 17, 32, 33, kMaxRank});
  const std::size_t long_axes = draw.each(std::array<std::size_t, 2>{3, 16});
  Recipe recipe = ordinary_recipe(draw.random, draw.type);
  recipe.a_shape = Shape(rank, 1);
  for (std::size_t axis = 1; axis < rank && axis < 2 * long_axes; axis += 2)
    recipe.a_shape[rank - 1 - axis] = 2;
  recipe.b_shape = {};
  return recipe.make(draw.random);
}

// The lower bound, 0, fits at any scale.
Case bad_upper_bound(Draw& draw) {
  const float scale = two_to_the(draw.each(std::array{-29, -30, -40}));
  Recipe recipe{
      .type = draw.type, .scales = {{scale, 0}, {scale, 0}, {scale, 0}}, .activation = "RELU6"};
  recipe.set_length(3);
  return recipe.make_from([](std::size_t lane) { return Operands{lane, 0}; });
}

}  // namespace

Families margin_families() {
  return {{"ratio-sums", "an accumulator that the widest operands overflow", ratio_sums,
           for_each_type({kI8, kUI8}, 240, 1)},
          {"narrow-misses",
           "an estimate that is trusted too close to a tie",
           narrow_misses,
           {{kI8, 4, 2}}},
          {"many-axes",
           "a fixed number of loops, used up by axes of extent 1",
           many_axes,
           {{kI32, 12, 1}}},
          {"bad-upper-bound", "a check of only one of the activation's bounds", bad_upper_bound,
           for_each_type({kI8, kUI8, kI16}, 3, 1)}};
}

}  // namespace assay::tfl::sub
