// SVDF's two rescalings: of a new feature, and of y.
#include <array>
#include <cstdlib>

#include "vectors/cases/int8/rescalings.h"
#include "vectors/ops/tfl/svdf/families.h"
#include "vectors/ops/tfl/svdf/recipe.h"

namespace assay::tfl::svdf {
using namespace int8;
namespace {

// The least sum with the same result, or the one before it.
std::int64_t at_an_edge(Random& random, const Requantizer& by, std::int64_t sum) {
  return edge_of(by, by.steps(sum).result) - random.between(0, 1);
}

// The first element of x is one step above its zero point, so the first weight of a filter moves
// its sum by ones. With scales that are powers of two, an edge is a tie.
Case features_at_edges(Draw& draw) {
  Random& random = draw.random;
  const Recipe recipe{.extents = {1, 6, 12, 1, 2},
                      .greatest_feature = draw.each(std::array{4000, 1000, 16000}),
                      .has_powers_of_two = draw.digit(2) == 0};
  Case test = recipe.with_features(random);
  std::int32_t& zero_point = test.inputs[kX]->quantization->zero_points[0];
  zero_point = std::min(zero_point, INT8_MAX - 1);
  test.inputs[kX]->set_integer(0, zero_point + 1);
  Tensor& weights = *test.inputs[kWeightsFeature];
  const Requantizer by = feature_requantizer(test);
  std::size_t lane = 0;
  for (const std::int64_t sum : feature_sums(test)) {
    const std::int64_t others = sum - weights.integer(lane);
    weights.set_integer(
        lane, std::clamp<std::int64_t>(at_an_edge(random, by, others) - others, -127, 127));
    lane += recipe.extents.input_size;
  }
  recipe.draw_time_weights(random, test);
  recipe.fit_output(random, test);
  return test;
}

// Only without `RELU` does a negative sum show.
Case outputs_at_edges(Draw& draw) {
  const bool has_negatives = draw.digit(2) == 0;
  const Recipe recipe{.extents = {1, 2, 16, draw.random.between(1, 2), 2},
                      .greatest_feature = 100,
                      .greatest_sum = 1 << draw.random.between(10, 24),
                      .has_powers_of_two = draw.digit(2) == 0,
                      .activation = has_negatives ? "NONE" : "RELU",
                      .output_zero_point = has_negatives ? 20 : INT8_MIN};
  Case test = recipe.make(draw.random);
  Tensor& bias = *test.inputs[kUnitBias];
  const Requantizer by = output_requantizer(test);
  const Integers sums = output_sums(test);
  for (std::size_t unit = 0; unit < sums.size(); ++unit) {
    bias.set_integer(unit,
                     bias.integer(unit) + at_an_edge(draw.random, by, sums[unit]) - sums[unit]);
  }
  return test;
}

// The features are the ends of i16 and their neighbours, at a ratio of 1.
Case features_at_bounds(Draw& draw) {
  constexpr std::array kFeatures{32766, 32767, 32768, -32767, -32768, -32769};
  const Recipe recipe{.extents = {1, 3, std::ssize(kFeatures), 1, draw.random.between(1, 3)},
                      .has_powers_of_two = true};
  Case test = recipe.with_features(draw.random);
  test.inputs[kState]->quantization->scales = {input_of(test, kX).scale *
                                               input_of(test, kWeightsFeature).scale};
  test.inputs[kX]->quantization->zero_points = {INT8_MIN};
  std::size_t lane = 0;
  for (const int centred : {255, 255, 1}) test.inputs[kX]->set_integer(lane++, INT8_MIN + centred);
  lane = 0;
  for (const int feature : kFeatures) {
    const std::int64_t coarse = round_half_away(feature / 255.0);
    for (const std::int64_t weight : {coarse / 2, coarse - coarse / 2, feature - 255 * coarse})
      test.inputs[kWeightsFeature]->set_integer(lane++, weight);
  }
  recipe.draw_time_weights(draw.random, test);
  recipe.fit_output(draw.random, test);
  return test;
}

// The size of a sum sets its ratio.
Case every_shift(Draw& draw) {
  const std::size_t bits = 2 + draw.digit(28);
  const bool has_small_weights = draw.digit(2) == 1;
  return Recipe{.extents = {2, 2, 3, 1, 2},
                .greatest_weight = has_small_weights ? 1 : 127,
                .greatest_feature = std::int64_t{1} << (bits + 1) / 2,
                .greatest_sum = std::int64_t{1} << bits}
      .make(draw.random);
}

// The scale of the weights is one at which the first sum tells where a ratio is rounded.
Case ratios(Draw& draw) {
  const bool is_of_y = draw.digit(2) == 1;
  const RatioRule rival = draw.each(std::array{RatioRule::f64, RatioRule::f32_product});
  while (true) {
    Case test = Recipe{.extents = {1, 4, 2, 1, 2}, .greatest_feature = 8000}.make(draw.random);
    const std::int64_t sum = (is_of_y ? output_sums : feature_sums)(test)[0];
    const std::int64_t steps =
        (is_of_y ? output_requantizer : feature_requantizer)(test).steps(sum).result;
    if (steps < 16 || (is_of_y && steps > 250)) continue;
    const float ss = input_of(test, kState).scale;
    const std::optional<float> scale =
        separating_scale(is_of_y ? ss : input_of(test, kX).scale,
                         is_of_y ? output_of(test).scale : ss, sum, steps, RatioRule::f32, rival);
    if (!scale) continue;
    test.inputs[is_of_y ? kWeightsTime : kWeightsFeature]->quantization->scales = {*scale};
    return test;
  }
}

}  // namespace

Families rounding_families() {
  return {i8_family("feature-ties", "a wrong rounding of a new feature", features_at_edges, 36, 0),
          i8_family("output-ties", "a wrong rounding of y", outputs_at_edges, 36, 0),
          i8_family("feature-bounds", "a bound of the state that is off by 1", features_at_bounds,
                    4, 0),
          i8_family("every-shift", "a shift that is wrong for some ratios", every_shift, 56, 0),
          i8_family("ratios", "a ratio that is not worked out in float32", ratios, 16, 0)};
}

}  // namespace assay::tfl::svdf
