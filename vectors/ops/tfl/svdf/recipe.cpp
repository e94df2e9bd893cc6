#include "vectors/ops/tfl/svdf/recipe.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "reference/interpreter/interpreter.h"
#include "reference/lane/evaluator.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/values.h"

namespace assay::tfl::svdf {
using namespace int8;
namespace {

// At the last element of each run of this length.
Integers values_of(std::string_view step, const Computation& own, std::size_t run) {
  const Program& program = own.program();
  const auto id = static_cast<NodeId>(std::ranges::find(program.nodes, step, &Node::name) -
                                      program.nodes.begin());
  Integers all;
  for_each_batch(program, *own.layout, {id}, [&](const Batch& batch) {
    for (std::size_t i = 0; i < batch.size; ++i) {
      if ((batch.first + i + 1) % run == 0)
        all.push_back(static_cast<std::int64_t>(batch.at(id, i)));
    }
  });
  return all;
}

// It is at least 1.
std::int64_t greatest_size(const Integers& values) {
  std::int64_t size = 1;
  for (const std::int64_t value : values) size = std::max(size, std::abs(value));
  return size;
}

float as_scale(const Recipe& recipe, float scale) {
  constexpr std::uint32_t kExponent = 0x7f800000;
  if (!recipe.has_powers_of_two) return scale;
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(scale) & kExponent);
}

}  // namespace

Extents extents_of(const Case& valid) {
  const auto rank = valid.attributes.get<std::int64_t>("rank");
  const Shape& x = valid.inputs[kX]->shape();
  const Shape& time = valid.inputs[kWeightsTime]->shape();
  return {x[0], x[1], time[0] / rank, rank, time[1]};
}

Extents random_extents(Random& random) {
  return {random.pick({1, 1, 2, 3}), random.between(1, 9), random.between(1, 5),
          random.pick({1, 1, 2, 3}), random.between(1, 8)};
}

Tensor next_state(const Case& valid) {
  const Computation own(valid, kNewState);
  return own.result(own.program());
}

Integers feature_sums(const Case& valid) {
  return values_of("dot", Computation(valid, kNewState), extents_of(valid).memory_size);
}

Integers output_sums(const Case& valid) { return values_of("A", Computation(valid, kY), 1); }

Requantizer feature_requantizer(const Case& valid) {
  return Requantizer(Computation(valid, kNewState).recording.ratios[0]);
}

Requantizer output_requantizer(const Case& valid) {
  return Requantizer(Computation(valid, kY).recording.ratios[0]);
}

Case Recipe::make(Random& random) const {
  Case test = with_features(random);
  draw_time_weights(random, test);
  fit_output(random, test);
  return test;
}

Case Recipe::with_features(Random& random) const {
  const std::int64_t filters = extents.filters();
  const QuantParams x = model_like(random);
  const float sx = as_scale(*this, x.scale);
  const float sf = as_scale(*this, random_scale(random, -10, -6));
  Case test(descriptor());
  test.attributes.set("rank", extents.rank);
  set_output(test, {1, 0});
  test.inputs = {
      random_i8(random, {extents.batches, extents.input_size}, {sx, x.zero_point}),
      Tensor(kI8, {filters, extents.input_size}, quantization_of({sf, 0})),
      Tensor(kI16, {filters, extents.memory_size}, quantization_of({1, 0})),
      Tensor(kI32, {extents.units}),
      Tensor(kI16, {extents.batches, filters * extents.memory_size}, quantization_of({1, 0}))};
  for (const InputPosition input : {kWeightsFeature, kWeightsTime, kUnitBias})
    test.inputs[input]->constant = true;
  int8::fill(random, *test.inputs[kWeightsFeature], -greatest_weight, greatest_weight);
  if (!is_first_step) int8::fill(random, *test.inputs[kState], -greatest_feature, greatest_feature);
  const float ratio = static_cast<float>(greatest_feature) /
                      static_cast<float>(greatest_size(feature_sums(test))) /
                      (1 + random_scale(random, -4, -4));
  test.inputs[kState]->quantization->scales = {sx * sf / as_scale(*this, ratio)};
  return test;
}

void Recipe::draw_time_weights(Random& random, Case& test) const {
  const std::int64_t terms = extents.rank * extents.memory_size;
  const std::int64_t size = std::clamp<std::int64_t>(
      greatest_sum / terms / greatest_size(next_state(test).integers()), 1, INT16_MAX);
  int8::fill(random, *test.inputs[kWeightsTime], -size, size);
}

void Recipe::fit_output(Random& random, Case& test) const {
  const std::int64_t reach = greatest_size(output_sums(test));
  QuantParams y = output_for(random, activation);
  y.scale = as_scale(*this, y.scale);
  y.zero_point = output_zero_point.value_or(y.zero_point);
  set_activation(test, activation);
  set_output(test, y);
  const auto [low, high] = OutputStage(test).range;
  const float ratio =
      as_scale(*this, spread * static_cast<float>(high - low) / static_cast<float>(2 * reach));
  test.inputs[kWeightsTime]->quantization->scales = {ratio * y.scale /
                                                     input_of(test, kState).scale};
  // The bias brings the sums to the middle of the range, as far as 32 bits let it.
  const std::int64_t room = std::max<std::int64_t>(INT32_MAX - reach, 0);
  const std::int64_t middle = std::clamp(
      round_half_away((static_cast<double>(low + high) / 2 - y.zero_point) / ratio), -room, room);
  int8::fill(random, *test.inputs[kUnitBias], std::max(middle - reach / 8 - 1, -room),
             std::min(middle + reach / 8 + 1, room));
}

}  // namespace assay::tfl::svdf
