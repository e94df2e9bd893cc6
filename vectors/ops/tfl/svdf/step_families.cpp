// SVDF's states, shapes and operands.
#include <array>

#include "vectors/cases/edits.h"
#include "vectors/cases/values.h"
#include "vectors/ops/tfl/svdf/families.h"
#include "vectors/ops/tfl/svdf/recipe.h"

namespace assay::tfl::svdf {
using namespace int8;
namespace {

Recipe any_recipe(Random& random) {
  return {.extents = random_extents(random),
          .greatest_feature = random.pick({300, 4000, 30000, 30000})};
}

Case ordinary(Draw& draw) { return any_recipe(draw.random).make(draw.random); }

Case first_step(Draw& draw) {
  Recipe recipe = any_recipe(draw.random);
  recipe.is_first_step = true;
  return recipe.make(draw.random);
}

// From a memory that has one feature to one that has lost its first.
Case later_step(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = any_recipe(random);
  recipe.is_first_step = true;
  recipe.extents.memory_size = draw.each(std::array{4, 2, 3, 8});
  Case test = recipe.with_features(random);
  for (auto steps = random.between(1, recipe.extents.memory_size + 1); steps > 0; --steps) {
    test.inputs[kState] = next_state(test);
    int8::fill(random, *test.inputs[kX]);
  }
  recipe.draw_time_weights(random, test);
  recipe.fit_output(random, test);
  return test;
}

// Each length to 40, and then some around the powers of two.
Make with_each_length(std::int64_t Extents::* extent) {
  return [=](Draw& draw) {
    constexpr std::array kLong{63, 64, 65, 127, 128, 129, 256, 257};
    const auto position = static_cast<std::int64_t>(draw.digit(40 + kLong.size()));
    Recipe recipe{.extents = {draw.random.between(1, 2), 3, 2, draw.random.between(1, 2), 3}};
    recipe.extents.*extent = position < 40 ? (position + 16) % 40 + 1 : kLong.at(position - 40);
    return recipe.make(draw.random);
  };
}

Case activations(Draw& draw) {
  Recipe recipe = any_recipe(draw.random);
  recipe.activation = draw.each(kClamps);
  recipe.output_zero_point.reset();
  recipe.spread = 2;
  recipe.extents.units += 8;
  return recipe.make(draw.random);
}

Case saturated_output(Draw& draw) {
  Recipe recipe = any_recipe(draw.random);
  recipe.spread = draw.each(std::array{1000.0F, 3.0F, 30.0F});
  recipe.extents.units += 8;
  return recipe.make(draw.random);
}

Case saturated_state(Draw& draw) {
  Recipe recipe = any_recipe(draw.random);
  recipe.greatest_feature = draw.each(std::array{100000, 50000, 1000000});
  recipe.extents.units += 4;
  return recipe.make(draw.random);
}

// Each filter has one time weight at an end of i16. A second would overflow the sum.
Case extremes(Draw& draw) {
  Random& random = draw.random;
  const Recipe recipe{.extents = {2, random.between(1, 9), 6, 1, random.between(1, 5)}};
  Case test = recipe.with_features(random);
  test.inputs[kX]->quantization->zero_points = {draw.each(std::array{-128, 127, 0})};
  fill_with_ends(random, *test.inputs[kX]);
  fill_with_ends(random, *test.inputs[kWeightsFeature]);
  constexpr std::array kEnds{INT16_MIN, INT16_MIN + 1, INT16_MAX};
  for (std::size_t lane = 0; lane < test.inputs[kState]->size(); ++lane)
    test.inputs[kState]->set_integer(lane, random.pick(kEnds));
  Tensor& time = *test.inputs[kWeightsTime];
  int8::fill(random, time, -2000, 2000);
  const std::int64_t memory_size = recipe.extents.memory_size;
  for (std::int64_t filter = 0; filter < recipe.extents.filters(); ++filter) {
    const std::int64_t lane = filter * memory_size + random.between(0, memory_size - 1);
    time.set_integer(lane, random.pick(kEnds));
  }
  recipe.fit_output(random, test);
  return test;
}

Case without_a_bias(Draw& draw) {
  Case test = ordinary(draw);
  test.inputs[kUnitBias].reset();
  return test;
}

Case large(Draw& draw) {
  return Recipe{.extents = draw.each(std::array<Extents, 2>{{{2, 2, 129, 2, 129}, {1, 257, 257}}})}
      .make(draw.random);
}

Case unusual(Draw& draw) {
  const std::size_t oddity = draw.digit(6);
  Case test = ordinary(draw);
  Tensor& bias = *test.inputs[kUnitBias];
  switch (oddity) {
    case 0: test.inputs[kWeightsFeature]->quantization->zero_points = {5}; break;
    case 1: bias = reshaped(bias, {bias.shape()[0], 1}); break;
    case 2: bias.quantization = quantization_of({1, 0}); break;
    case 3: set_activation(test, "TANH"); break;
    case 4:
      for (std::optional<Tensor>& input : test.inputs) input->constant = false;
      break;
    default:
      for (const InputPosition input : {kX, kState})
        test.inputs[input] = window(*test.inputs[input], 0, 0, 0);
  }
  return test;
}

Case overflowing(Draw& draw) {
  Case test = Recipe{.extents = {1, 2, 2, 1, draw.each(std::array{4, 6})}}.make(draw.random);
  int8::fill(draw.random, *test.inputs[kState], 32000, INT16_MAX);
  int8::fill(draw.random, *test.inputs[kWeightsTime], 32000, INT16_MAX);
  int8::fill(draw.random, *test.inputs[kWeightsFeature], 0, 0);
  return test;
}

}  // namespace

Families step_families() {
  return {
      i8_family("random", "a wrong formula; a state that is not shifted, or not written", ordinary,
                96, 1),
      i8_family("first-step", "a wrong formula, from a state of zeros", first_step, 24, 0),
      i8_family("later-steps", "features in the wrong order, in a state that earlier steps gave",
                later_step, 48, 0),
      i8_family("batches", "a batch that reads or shifts the state of another",
                with_each_length(&Extents::batches), 48, 0),
      i8_family("input-sizes", "a wrong tail of a row of x", with_each_length(&Extents::input_size),
                48, 0),
      i8_family("units", "a wrong tail of a row of y", with_each_length(&Extents::units), 48, 0),
      i8_family("ranks", "a unit that sums the wrong filters", with_each_length(&Extents::rank), 48,
                0),
      i8_family("memory-sizes", "a wrong tail of a filter's memory",
                with_each_length(&Extents::memory_size), 48, 0),
      i8_family("activations", "an activation that is left out; a wrong bound", activations, 32, 0),
      i8_family("saturated-output", "a result that wraps before it is clamped", saturated_output,
                12, 0),
      i8_family("saturated-state", "a feature that wraps", saturated_state, 18, 0),
      i8_family("extremes", "a product that is too narrow for the ends of its types", extremes, 18,
                0),
      i8_family("no-bias", "a read of a bias that is not there", without_a_bias, 8, 1),
      i8_family("large", "an offset in 16 bits", large, 2, 0),
      i8_family("unusual", "no batches; an odd bias; weights that are not constant", unusual, 12,
                0),
      i8_family("overflow", "nothing for sure: 32 bits are not enough", overflowing, 4, 0)};
}

}  // namespace assay::tfl::svdf
