// Where a kernel's own bounds and error margins would run out.
#include <array>

#include "vectors/cases/values.h"
#include "vectors/derived/elementwise/recipe.h"
#include "vectors/ops/tfl/sub/families.h"

namespace assay::tfl::sub {
namespace {

// Each lies within 2^-14 of a tie. A search finds one in about a million sets of scales.
Case narrow_misses(Draw& draw) {
  struct Miss {
    Scales scales;
    Operands operands;
  };
  const Miss miss = draw.each(std::array{
      Miss{{{0.211666122F, 112}, {0.424110025F, 112}, {0.125258997F, 3}}, {126, 115}},
      Miss{{{0.665121257F, 112}, {0.00233262405F, -112}, {0.170264587F, -16}}, {109, 128}}});
  Recipe recipe{.op = draw.op, .type = draw.type, .scales = miss.scales};
  recipe.set_length(draw.each(std::array{1, 65}));
  return recipe.make_from([&](std::size_t) { return miss.operands; });
}

// A kernel must drop the axes of extent 1, or its loops run out.
Case many_axes(Draw& draw) {
  const auto rank = draw.each(std::array<std::size_t, 6>{9, 16, 17, 32, 33, kMaxRank});
  const std::size_t long_axes = draw.each(std::array<std::size_t, 2>{3, 16});
  Recipe recipe = ordinary_recipe(draw);
  recipe.a_shape = Shape(rank, 1);
  for (std::size_t axis = 1; axis < rank && axis < 2 * long_axes; axis += 2)
    recipe.a_shape[rank - 1 - axis] = 2;
  recipe.b_shape = {};
  return recipe.make(draw.random);
}

// The lower bound, 0, fits at any scale.
Case bad_upper_bound(Draw& draw) {
  const float scale = two_to_the(draw.each(std::array{-29, -30, -40}));
  Recipe recipe{.op = draw.op,
                .type = draw.type,
                .scales = {{scale, 0}, {scale, 0}, {scale, 0}},
                .activation = "RELU6"};
  recipe.set_length(3);
  return recipe.make_from([](std::size_t lane) { return Operands{lane, 0}; });
}

Case extreme_scales(Draw& draw) {
  Recipe recipe = ordinary_recipe(draw);
  recipe.activation = draw.random.pick({"NONE", "RELU"});
  const float factor = two_to_the(draw.each(std::array{-122, 100, -60, 60, -110, 30}));
  for (QuantParams* params : {&recipe.scales.a, &recipe.scales.b, &recipe.scales.y})
    params->scale *= factor;
  return recipe.make(draw.random);
}

Case ignored_quantization(Draw& draw) {
  Case test = ordinary_recipe(draw).make(draw.random);
  const Scales scales = model_scales(draw.random, kI8);
  test.inputs[0]->quantization = Quantization::per_tensor(scales.a.scale, scales.a.zero_point);
  test.inputs[1]->quantization = Quantization::per_tensor(scales.b.scale, scales.b.zero_point);
  test.outputs = {{draw.type, Quantization::per_tensor(scales.y.scale, scales.y.zero_point)}};
  return test;
}

}  // namespace

Families margin_families() {
  return {{"ignored-quantization", "scales applied to i32", ignored_quantization, {{kI32, 20, 2}}},
          {"extreme-scales",
           "scale arithmetic that overflows or flushes subnormals",
           extreme_scales,
           {{kI8, 60, 4}, {kUI8, 30, 2}, {kI16, 30, 2}}},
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
