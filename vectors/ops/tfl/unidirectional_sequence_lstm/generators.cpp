#include "reference/registry/descriptors.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/int8/drawing.h"

#include "vectors/cases/values.h"
#include "vectors/derived/derived.h"
#include "vectors/ops/tfl/unidirectional_sequence_lstm/recipe.h"

namespace assay::tfl::unidirectional_sequence_lstm {
namespace {

using namespace frame::lstm;
using frame::Sequence;

Extents small_extents(Random& random) {
  return {random.pick({1, 1, 2, 3}), random.between(1, 4), random.between(1, 9),
          random.between(1, 6)};
}

Case ordinary(Draw& draw) {
  const Extents extents = draw.number < 2 ? Extents{1, 2, 2, 1} : small_extents(draw.random);
  return in_type(draw, drawn_layer(draw.random, extents));
}

Case any_length(Draw& draw) {
  Extents extents = small_extents(draw.random);
  const bool is_of_units = draw.digit(2) == 1;
  const auto length = static_cast<std::int64_t>(draw.digit(40) * 7 % 40 + 1);
  (is_of_units ? extents.units : extents.size) = length;
  return in_type(draw, drawn_layer(draw.random, extents));
}

// With ratios of a half or a quarter, every second sum is at a tie.
Case at_ties(Draw& draw) {
  Random& random = draw.random;
  // Few changes of the output gate reach y, so some cases have many rows.
  const std::int64_t rows = draw.each(std::array{2, 250});
  Case test =
      drawn_layer(random, {rows, random.between(1, 2), random.between(1, 3), random.between(4, 9)});
  test.attributes.set("cell_clip", 0.0F);
  operand(test, kX).quantization->scales = {0x1p-4F};
  operand(test, kHidden).quantization->scales = {0x1p-7F};
  operand(test, kCell).quantization->scales = {two_to_the(random.between(-15, -14))};
  for (const Gate& gate : kGates) {
    for (const Input& weights : {gate.over_x, gate.over_hidden}) {
      set_ratio(test, weights, random.pick({0.5F, 0.25F, 0.125F}));
      int8::fill(random, operand(test, weights), -60, 60);
    }
  }
  return test;
}

// Each part of a gate passes 16 bits, the cell nears its ends, and y leaves i8.
Case saturating(Draw& draw) {
  Random& random = draw.random;
  Case test =
      drawn_layer(random, {2, random.between(1, 3), random.between(1, 4), random.between(4, 8)});
  operand(test, kHidden).quantization->scales = {
      random_scale(random, random.one_in(6) ? -19 : -9, -8)};
  for (const Gate& gate : kGates) {
    for (const Input& weights : {gate.over_x, gate.over_hidden})
      set_ratio(test, weights, random_scale(random, 0, 3));
  }
  for (std::size_t lane = 0; lane < test[kCell].size(); ++lane)
    operand(test, kCell).set_integer(lane, random.pick({INT16_MIN, INT16_MAX, -32000, 32000, 0}));
  return in_type(draw, std::move(test));
}

// As a runtime starts: from a hidden state at its zero point, and an empty cell.
Case from_rest(Draw& draw) {
  Case test = drawn_layer(draw.random, {1, draw.each(std::array{1, 3, 12, 28}), 5, 4});
  const std::int64_t rest = test[kHidden].quantization->zero_points[0];
  int8::fill(draw.random, operand(test, kHidden), rest, rest);
  int8::fill(draw.random, operand(test, kCell), 0, 0);
  return in_type(draw, std::move(test));
}

Case like_a_model(Draw& draw) {
  constexpr std::array<Extents, 6> kLayers{{{1, 1, 257, 128},
                                            {1, 28, 28, 20},
                                            {1, 260, 3, 4},
                                            {260, 2, 3, 4},
                                            {1, 2, 4, 260},
                                            {1, 2, 66000, 1}}};
  return in_type(draw, drawn_layer(draw.random, draw.each(kLayers)));
}

// Once x and the hidden state are widened to fill i16, each sum of products passes 32 bits.
Case with_great_sums(Draw& draw) {
  Case test =
      drawn_layer(draw.random, draw.number < 3 ? Extents{1, 1, 2, 640} : Extents{1, 1, 700, 4});
  test.outputs.clear();
  for (const Input& input : {kX, kHidden}) {
    operand(test, input).quantization->zero_points = {-128};
    int8::fill(draw.random, operand(test, input), 110, 127);
  }
  for (const Gate& gate : kGates) {
    for (const Input& weights : {gate.over_x, gate.over_hidden}) {
      int8::fill(draw.random, operand(test, weights), 115, 127);
      set_ratio(test, weights, 0x1p-13F);
    }
  }
  return test;
}

Case unusual(Draw& draw) {
  const bool is_empty = draw.digit(2) == 0;
  Case test = drawn_layer(draw.random, {is_empty ? 0 : 1, 2, 3, 2});
  operand(test, kForgetGate.over_x).constant = is_empty;
  return in_type(draw, std::move(test));
}

Case cropped(Case test, std::int64_t Extents::* extent, std::int64_t first, std::int64_t count) {
  const auto crop = [&](const Input& input, std::initializer_list<std::int64_t Extents::*> axes) {
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      if (axes.begin()[axis] == extent)
        operand(test, input) = window(test[input], axis, first, count);
    }
  };
  if (Sequence(test).is_time_major) {
    crop(kX, {&Extents::steps, &Extents::batch, &Extents::size});
  } else {
    crop(kX, {&Extents::batch, &Extents::steps, &Extents::size});
  }
  for (const Gate& gate : kGates) {
    crop(gate.over_x, {&Extents::units, &Extents::size});
    crop(gate.over_hidden, {&Extents::units, &Extents::units});
    crop(gate.bias, {&Extents::units});
  }
  for (const Input& state : {kHidden, kCell}) crop(state, {&Extents::batch, &Extents::units});
  test.outputs.clear();
  return test;
}

std::vector<Case> reductions(const Case& valid) {
  const Sequence sizes(valid);
  const Extents whole{sizes.batch, sizes.steps, sizes.size, sizes.units};
  std::vector<Case> all;
  for (const auto extent : {&Extents::steps, &Extents::batch, &Extents::units, &Extents::size}) {
    for (const std::int64_t count : shorter_extents(whole.*extent)) {
      all.push_back(cropped(valid, extent, 0, count));
      all.push_back(cropped(valid, extent, whole.*extent - count, count));
    }
  }
  return all;
}

constexpr std::array<TraitRow<Case>, 6> kTraits{{
    {"when x has a zero point", [](const Case& c) { return frame::input_of(c).zero_point != 0; },
     /*is_incidental=*/true},
    {"with a batch", [](const Case& c) { return Sequence(c).batch > 1; }},
    {"with several steps", [](const Case& c) { return Sequence(c).steps > 1; }},
    {"with time_major", [](const Case& c) { return Sequence(c).is_time_major; }},
    {"with a cell_clip", [](const Case& c) { return c.attributes.get<float>("cell_clip") > 0; }},
    {"with an empty result", [](const Case& c) { return Sequence(c).batch == 0; }},
}};

}  // namespace

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  const auto both = [](std::size_t count, std::size_t smoke) {
    return std::vector<Family::Share>{{kI8, count, smoke}, {kF32, (count + 1) / 2, smoke / 2}};
  };
  own.families = {
      {"random", "a wrong formula, at scales like a real model's", ordinary, both(160, 2)},
      {"lengths", "a wrong tail, in the size of x or in the units", any_length, both(80, 0)},
      {"ties", "a wrong tie rule where a gate's sum is rescaled", at_ties, {{kI8, 60, 1}}},
      {"last-bits", "a wrong tie rule in a product of two gates", with_last_bits, {{kI8, 12, 0}}},
      {"saturation", "a gate, a cell or an output that wraps", saturating, both(80, 1)},
      {"from-rest", "a state that is not carried from step to step", from_rest, both(16, 0)},
      {"large", "a count or an offset in 8 or 16 bits", like_a_model, both(6, 0)},
      {"great-sums", "a sum over i16 that is kept in 32 bits", with_great_sums, {{kI8, 15, 0}}},
      {"unusual", "no rows; weights that are not constant", unusual, both(4, 0)}};
  own.families = concatenate(own.families, derived::rule_families(descriptor(), own.families[0]));
  own.traits.set_case_traits(kTraits);
  own.reductions = reductions;
  return own;
}

}  // namespace assay::tfl::unidirectional_sequence_lstm
