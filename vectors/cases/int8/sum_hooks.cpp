#include "vectors/cases/int8/sum_hooks.h"

#include <algorithm>
#include <utility>

#include "reference/core/concatenate.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/int8/window_families.h"

namespace assay::int8 {

namespace {

// One pixel, one weight of 1, and that many channels which are all alike.
Case single_product(const SumKind& kind, const Case& like, std::int64_t channels,
                    float weight_scale, std::int64_t bias) {
  Draw draw{Random(0, ""), kI8, 0, like.op};
  Case test = kind.blank(draw, {.channels = channels});
  test.id = like.id;
  test.outputs = {{kI8, like.outputs[0].quantization}};
  set_activation(test, like.attributes.get<std::string>("activation"));
  test.inputs[0]->quantization = quantization_of({input_of(like).scale, 0});
  fill(draw.random, *test.inputs[1], 1, 1);
  fill(draw.random, *test.inputs[2], bias, bias);
  set_weight_scales(test,
                    std::vector(has_one_weight_scale(like) ? 1 : channels, weight_scale));
  test.inputs[2]->quantization.reset();
  return test;
}

void crop(Case& test, std::size_t input, std::size_t axis, std::int64_t first, std::int64_t count) {
  if (test.input(input))
    test.inputs[input] = window(*test.inputs[input], axis, first, count);
}

// Whole groups, or a part of the only one.
std::optional<Case> with_channels(const Case& valid, const Layer& layer, std::int64_t first,
                                  std::int64_t count) {
  const std::int64_t group = layer.output_channels / layer.groups();
  const bool is_within_one = first / group == (first + count - 1) / group;
  if (!is_within_one && (first % group != 0 || count % group != 0)) return std::nullopt;
  Case test = valid;
  if (layer.groups() > 1)
    crop(test, 0, 3, first / group * layer.depth,
         (is_within_one ? 1 : count / group) * layer.depth);
  crop(test, 1, layer.channel_axis, first, count);
  if (test.input(2)) test.inputs[2] = reshaped(*test.inputs[2], {layer.output_channels});
  crop(test, 2, 0, first, count);
  if (layer.channel_axis == 3 && is_within_one) test.attributes.set("depth_multiplier", count);
  return test;
}

}  // namespace

std::vector<Case> sum_around_lane(const SumKind& kind, const Case& valid, std::size_t lane) {
  const Layer layer = layer_of(valid);
  if (lane >= element_count(layer.result)) return {};
  const std::int64_t channel = static_cast<std::int64_t>(lane) % layer.output_channels;
  const std::int64_t sum = accumulators(valid, layer)[lane];
  std::vector<Case> cases;
  // A flaw of the rescaling needs no more than A, though perhaps in a whole vector of channels.
  for (const std::int64_t channels : {1, 2, 4, 8, 16})
    cases.push_back(single_product(kind, valid, channels, weight_scale(valid, channel), sum));
  for (std::int64_t count = 1; count < layer.output_channels; count *= 2) {
    const std::int64_t first = channel / count * count;
    if (auto test =
            with_channels(valid, layer, first, std::min(count, layer.output_channels - first)))
      cases.push_back(std::move(*test));
  }
  return cases;
}

std::vector<Case> sum_reductions(const SumKind& kind, const Case& valid) {
  const Layer layer = layer_of(valid);
  std::vector<Case> cases;
  for (const std::int64_t kept : shorter_extents(layer.output_channels)) {
    for (const std::int64_t first : {std::int64_t{0}, layer.output_channels - kept}) {
      if (auto test = with_channels(valid, layer, first, kept)) cases.push_back(std::move(*test));
    }
  }
  for (const std::int64_t kept : shorter_extents(layer.groups() == 1 ? layer.depth : 0)) {
    Case& test = cases.emplace_back(valid);
    for (std::size_t input = 0; input < 2 && valid.inputs[0]->rank() > 0; ++input)
      crop(test, input, valid.inputs[input]->rank() - 1, 0, kept);
  }
  // x by itself, and then w, where the general crops take both at once.
  for (std::size_t input = 0; input < 2; ++input) {
    for (std::size_t axis = 0; axis < valid.inputs[input]->rank(); ++axis) {
      for (const std::int64_t kept : shorter_extents(valid.inputs[input]->shape()[axis]))
        crop(cases.emplace_back(valid), input, axis, 0, kept);
    }
  }
  if (valid.input(2)) cases.emplace_back(valid).inputs[2]->quantization.reset();
  set_weight_scales(cases.emplace_back(valid), {weight_scale(valid, 0)});
  // A flaw of the sum shows best with small numbers that are not rescaled.
  Case& plain = cases.emplace_back(valid);
  Random unused(0, "");
  for (std::optional<Tensor>& input : plain.inputs) {
    if (input) fill(unused, *input, one_if(input->type() == kI8), one_if(input->type() == kI8));
  }
  plain.inputs[0]->quantization =
      quantization_of({1, std::clamp(input_of(valid).zero_point, -1, 0)});
  set_output(plain, {1, 0});
  set_weight_scales(plain, {1});
  if (valid.inputs[1]->size() != static_cast<std::size_t>(layer.output_channels)) return cases;
  // A tie is lost when any one number changes, so here they all change at once.
  for (const float ratio : {0.5F, 0.25F, 2.0F}) {
    for (const std::int64_t sum : {1, -1, 2, -2, 3, -3}) {
      Case& test =
          cases.emplace_back(single_product(kind, valid, layer.output_channels, ratio, sum));
      test.inputs[0]->quantization = test.outputs[0].quantization = quantization_of({1, 0});
    }
  }
  return cases;
}

Traits sum_traits(const std::vector<std::string_view>& more, TraitSet (*of_case)(const Case&),
                  std::vector<TraitSet> (*of_lanes)(const Case&)) {
  std::vector<std::string_view> phrases{"when x has a zero point",
                                        "when the output has a zero point",
                                        "with a scale for each channel",
                                        "with an activation",
                                        "without a bias",
                                        "with weights that are not constant",
                                        "with a batch",
                                        "with an empty result"};
  phrases.insert(phrases.end(), more.begin(), more.end());
  return {.case_phrases = phrases,
          .of_case = of_case,
          .incidental = 0b111,
          .lane_phrases = rescaling_phrases(),
          .of_lanes = of_lanes};
}

TraitSet traits_of_sum(const Case& valid) {
  const Layer layer = layer_of(valid);
  return in_order({input_of(valid).zero_point != 0, output_of(valid).zero_point != 0,
                   !has_one_weight_scale(valid), activation_of(valid.attributes).low.has_value(),
                   !valid.input(2), !has_constant_weights(valid), layer.batch > 1,
                   element_count(layer.result) == 0});
}

Traits convolution_traits(std::string_view special, TraitSet (*of_case)(const Case&),
                          std::vector<TraitSet> (*of_lanes)(const Case&)) {
  return sum_traits(concatenate({special}, window_phrases()), of_case, of_lanes);
}

TraitSet traits_of_convolution(const Case& valid, bool is_special) {
  const TraitSet more = in_order({is_special}) | window_traits(window_of(valid)) << 1;
  return traits_of_sum(valid) | more << kSumTraits;
}

}  // namespace assay::int8
