#include "reference/ops/tfl/depthwise_conv_2d/descriptor.h"

#include "reference/core/concatenate.h"

namespace assay::tfl::depthwise_conv_2d {
namespace {

using namespace int8;

constexpr Statement kRanks = "x has rank 4, and w has the shape [1, kh, kw, O] and is not empty";
constexpr Statement kChannels = "The output channels are a multiple of x's, and x has some";

Breach check_shapes(const Case& test) {
  const Tensor& x = *test.inputs[0];
  const Tensor& w = *test.inputs[1];
  const std::string shapes = text("x is ", x.shape(), " and w is ", w.shape());
  if (x.rank() != 4 || w.rank() != 4 || w.shape()[0] != 1 || w.size() == 0)
    return breach(test, kRanks, shapes);
  if (x.shape()[3] == 0 || w.shape()[3] % x.shape()[3] != 0) return breach(test, kChannels, shapes);
  return check_window(test, filter_window(test));
}

std::int64_t depth_multiplier(const Case& test) {
  return test.inputs[1]->shape()[3] / test.inputs[0]->shape()[3];
}

// Converters have written 0, or a number from before the shapes were known. The shapes decide.
bool misstates_multiplier(const Case& valid) {
  return valid.attributes.get<std::int64_t>("depth_multiplier") != depth_multiplier(valid);
}

Layer layer(const Case& test) {
  const Shape& x = test.inputs[0]->shape();
  Layer own{.window = filter_window(test),
            .batch = x[0],
            .input_channels = x[3],
            .output_channels = test.inputs[1]->shape()[3],
            .depth = 1,
            .channel_axis = 3,
            .result = {}};
  own.result = own.images();
  return own;
}

Scheme scheme(const Case& valid, const Profile::Choices& choices, std::int64_t channel) {
  if (is_delegated_sum(valid, choices) && !has_odd_bias(valid) && !misstates_multiplier(valid))
    return Scheme::under(choices, kFloatRescale);
  const bool is_vectorized = choices.is_optimized && channel < valid.inputs[1]->shape()[3] / 8 * 8;
  return Scheme::under(choices,
                       {RatioRule::f64, is_vectorized ? Rounder::ties_up : Rounder::twice});
}

std::optional<Prepared> prepare(const Case& valid, const Profile& profile) {
  std::optional<Prepared> prepared = convolution_parameters(kSum, valid, profile);
  if (prepared) prepared->push_back({"depth_multiplier", {depth_multiplier(valid)}});
  return prepared;
}

}  // namespace

constexpr SumOp kSum{check_shapes, layer, scheme};

const OpDescriptor& descriptor() {
  constexpr std::string_view kName = "tfl.depthwise_conv_2d";
  static const OpDescriptor op = sum_descriptor<kSum>(
      {.name = kName,
       .summary = "a convolution of each channel by itself: i8",
       .attributes = window_attributes({"dilation_h", "dilation_w", "depth_multiplier"}),
       .rules = list_rules(
           kName, {kOperands, kRanks, kChannels, kBiasLanes, kPositiveWindow, kNoNegativeSize},
           {kTypes, kScales, kBoundsFit, kRetired, kRetired, kWeightScales, kRetired, kRetired,
            kRetired}),
       .features = concatenate(
           convolution_features(),
           {{"depth_multiplier", "output channels for each of x's", depth_multiplier},
            {"wrong_multiplier", "1 if the attribute depth_multiplier is another number",
             [](const Case& test) { return one_if(misstates_multiplier(test)); }}}),
       .level =
           [](const Case& valid) {
             return convolution_level(kSum, valid, misstates_multiplier(valid));
           },
       .prepare = prepare});
  return op;
}

}  // namespace assay::tfl::depthwise_conv_2d
