#include "reference/ops/tfl/conv_2d/descriptor.h"

#include "reference/core/concatenate.h"

namespace assay::tfl::conv_2d {
namespace {

using namespace int8;

constexpr Statement kRanks = "x and w have rank 4, and w is not empty";
constexpr Statement kGroups =
    "x has a positive multiple of w's input channels, and the groups divide the output channels";

constexpr Statement kSymmetricWeights = "The zero points of w are 0";

Breach check_shapes(const Case& test) {
  const Tensor& x = *test.inputs[0];
  const Tensor& w = *test.inputs[1];
  const std::string shapes = text("x is ", x.shape(), " and w is ", w.shape());
  if (x.rank() != 4 || w.rank() != 4 || w.size() == 0) return breach(test, kRanks, shapes);
  const std::int64_t groups = x.shape()[3] / w.shape()[3];
  if (groups == 0 || x.shape()[3] % w.shape()[3] != 0 || w.shape()[0] % groups != 0)
    return breach(test, kGroups, shapes);
  return check_window(test, filter_window(test));
}

Breach check_zero_points(const Case& test) {
  for (const std::int32_t zero_point : test.inputs[1]->quantization->zero_points) {
    if (zero_point != 0)
      return breach(test, kSymmetricWeights, "w has the zero point ", zero_point);
  }
  return std::nullopt;
}

Layer layer(const Case& test) {
  const Shape& x = test.inputs[0]->shape();
  const Shape& w = test.inputs[1]->shape();
  Layer own{.window = filter_window(test),
            .batch = x[0],
            .input_channels = x[3],
            .output_channels = w[0],
            .depth = w[3],
            .channel_axis = 0,
            .result = {}};
  own.result = own.images();
  return own;
}

std::int64_t groups(const Case& valid) {
  return valid.inputs[0]->shape()[3] / valid.inputs[1]->shape()[3];
}

Scheme scheme(const Case& valid, const Profile::Choices& choices, std::int64_t /*channel*/) {
  if (is_delegated_sum(valid, choices) && !has_odd_bias(valid))
    return Scheme::under(choices, kFloatRescale);
  const bool is_vectorized = choices.is_optimized && groups(valid) == 1;
  return Scheme::under(choices,
                       {RatioRule::f64, is_vectorized ? Rounder::ties_up : Rounder::twice});
}

}  // namespace

constexpr SumOp kSum{check_shapes, layer, scheme, check_zero_points};

const OpDescriptor& descriptor() {
  constexpr std::string_view kName = "tfl.conv_2d";
  static const OpDescriptor op = sum_descriptor<kSum>(
      {.name = kName,
       .summary = "a convolution with groups, dilation and a scale for each channel: i8",
       .attributes = window_attributes({"dilation_h", "dilation_w"}),
       .rules =
           list_rules(kName,
                      {kOperands, kRanks, kGroups, kBiasLanes, kPositiveWindow, kNoNegativeSize,
                       kSymmetricWeights},
                      {kTypes, kScales, kBoundsFit, kRetired, kRetired, kWeightScales, kRetired}),
       .features =
           concatenate(convolution_features(), {{"groups", "x's channels over w's", groups}}),
       .level = [](const Case& valid) { return convolution_level(kSum, valid); },
       .prepare =
           [](const Case& valid, const Profile& profile) {
             return convolution_parameters(kSum, valid, profile);
           }});
  return op;
}

}  // namespace assay::tfl::conv_2d
