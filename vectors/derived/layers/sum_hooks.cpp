// What shrinking and steering need of a contraction.
#include <algorithm>
#include <map>
#include <utility>

#include "reference/core/concatenate.h"
#include "reference/interpreter/example.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/int8/overflows.h"
#include "vectors/derived/derived.h"
#include "vectors/derived/layers/sum_families.h"
#include "vectors/derived/layers/window_families.h"

namespace assay::int8 {

namespace {

// One pixel, one weight of 1, and that many channels which are all alike.
Case one_product(const Case& like, std::int64_t channels, float weight_scale, std::int64_t bias) {
  Draw draw{Random(0, ""), like[kWeights].type(), 0, like.op};
  Case test = blank_layer(draw, {.channels = channels});
  test.id = like.id;
  test.inputs[0] = Tensor(like[kSummed].type(), test[kSummed].shape());
  declare_only_output(test, {like.outputs[0].type, like.outputs[0].quantization});
  set_activation(test, like.attributes.get<std::string>("activation"));
  test.inputs[0]->quantization = quantization_of({input_of(like).scale, 0});
  fill(draw.random, *test.inputs[1], 1, 1);
  fill(draw.random, *test.inputs[2], bias, bias);
  set_weight_scales(test, std::vector(has_one_weight_scale(like) ? 1 : channels, weight_scale));
  test.inputs[2]->quantization.reset();
  return test;
}

void crop(Case& test, std::size_t input, std::size_t axis, std::int64_t first, std::int64_t count) {
  if (test.input(input)) test.inputs[input] = window(*test.inputs[input], axis, first, count);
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

std::vector<Case> sum_around_lane(const Case& valid, Place place) {
  const std::size_t lane = place.lane;
  const Layer layer = layer_of(valid);
  if (lane >= element_count(layer.result)) return {};
  const std::int64_t channel = static_cast<std::int64_t>(lane) % layer.output_channels;
  std::vector<Case> cases;
  // A flaw of the rescaling needs no more than A, though perhaps in a whole vector of channels.
  if (valid[kSummed].type() != kF32) {
    const std::int64_t sum = accumulators(valid, layer)[lane];
    for (const std::int64_t channels : {1, 2, 4, 8, 16})
      cases.push_back(one_product(valid, channels, weight_scale(valid, channel), sum));
  }
  for (std::int64_t count = 1; count < layer.output_channels; count *= 2) {
    const std::int64_t first = channel / count * count;
    if (auto test =
            with_channels(valid, layer, first, std::min(count, layer.output_channels - first)))
      cases.push_back(std::move(*test));
  }
  return cases;
}

std::vector<Case> sum_reductions(const Case& valid) {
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
  if (valid[kSummed].type() == kF32) return cases;
  if (valid.input(2)) cases.emplace_back(valid).inputs[2]->quantization.reset();
  set_weight_scales(cases.emplace_back(valid), {weight_scale(valid, 0)});
  // A flaw of the sum shows best with small numbers that are not rescaled.
  Case& plain = cases.emplace_back(valid);
  Random unused(0, "");
  for (std::optional<Tensor>& input : plain.inputs) {
    if (input) fill(unused, *input, one_if(input->type() != kI32), one_if(input->type() != kI32));
  }
  plain.inputs[0]->quantization =
      quantization_of({1, std::clamp(input_of(valid).zero_point, -1, 0)});
  set_output(plain, {1, 0});
  set_weight_scales(plain, {1});
  if (valid.inputs[1]->size() != static_cast<std::size_t>(layer.output_channels)) return cases;
  // A tie is lost when any one number changes, so here they all change at once.
  for (const float ratio : {0.5F, 0.25F, 2.0F}) {
    for (const std::int64_t sum : {1, -1, 2, -2, 3, -3}) {
      Case& test = cases.emplace_back(one_product(valid, layer.output_channels, ratio, sum));
      test.inputs[0]->quantization = test.outputs[0].quantization = quantization_of({1, 0});
    }
  }
  return cases;
}

}  // namespace

Case blank_layer(Draw& draw, const Sizes& sizes) {
  thread_local std::map<const OpDescriptor*, Case> examples;
  if (!examples.contains(draw.op))
    examples.emplace(draw.op, example_of(*draw.op, draw.op->declared->forms[0]));
  const Case& example = examples.at(draw.op);
  const auto& [rows, columns] = sizes.window;
  // A matrix product is what the convolution of these sizes would become.
  if (example.inputs[1]->rank() == 2) {
    const std::int64_t depth = sizes.depth * rows.filter * columns.filter;
    return blank_sum(draw, {sizes.batch * rows.outputs() * columns.outputs(), depth},
                     {sizes.channels, depth}, sizes.channels);
  }
  // With its channels last, w has no depth, so that counts as channels too.
  const bool has_depth = layer_of(example).channel_axis == 0;
  const std::int64_t channels = has_depth ? sizes.channels : std::max(sizes.depth, sizes.channels);
  const std::int64_t depth = has_depth ? sizes.depth : channels;
  Case test = blank_sum(draw, {sizes.batch, rows.size, columns.size, depth},
                        {has_depth ? channels : 1, rows.filter, columns.filter, depth}, channels);
  set_window(test, sizes.window);
  return test;
}

}  // namespace assay::int8

namespace assay::derived {

void add_contraction(OpGenerators& own) {
  using namespace int8;
  const bool has_window =
      std::ranges::count(own.op->attributes, "stride_h", &AttributeSpec::name) > 0;
  own.families = (has_window ? convolution_families : sum_families)(blank_layer);
  own.reductions = sum_reductions;
  own.around_lane = sum_around_lane;
  own.aim = aim_sum;
  own.mutate = [](Random& random, const Case& valid) {
    Case test = valid;
    if (test[kSummed].type() != kF32)
      aim_sum(random, random.one_in(3) ? Aim::bounds : Aim::ties, test);
    return test;
  };
  own.predicates = {int32_wrap_in_sums(), meeting_bounds()};
  if (has_window) own.predicates.push_back(int16_window());
}

}  // namespace assay::derived
